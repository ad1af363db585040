package io.zarrjet.store.remote;

import io.zarrjet.io.StoreException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.buffer.FetchedRange;
import io.zarrjet.store.buffer.Streams;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One version of a value on a server, with the bytes that came when it was opened.
///
/// Each further request carries `If-Match` where the entity tag is strong. Servers may ignore that, so each reply's
/// size and tag, and failing a strong tag its date, are compared as well.
final class RemoteSnapshot implements Snapshot {
    private final Downloads downloads;
    private final String key;
    private final long size;
    private final @Nullable String tag;
    private final @Nullable String version;
    private final @Nullable String modified;
    private final @Nullable FetchedRange first;
    private volatile @Nullable FetchedRange whole;
    private volatile boolean closed;

    RemoteSnapshot(Downloads downloads, String key, Reply reply, long size, @Nullable FetchedRange first) {
        this.downloads = downloads;
        this.key = key;
        this.size = size;
        this.tag = tagOf(reply);
        this.version = reply.version();
        this.modified = reply.header("Last-Modified");
        this.first = first;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public @Nullable String version() {
        return version;
    }

    @Override
    public @Nullable String weakVersion() {
        return tag;
    }

    @Override
    public @Nullable Instant lastModifiedOnServer() {
        try {
            return modified == null ? null : DateTimeFormatter.RFC_1123_DATE_TIME.parse(modified, Instant::from);
        } catch (DateTimeParseException _) {
            return null;
        }
    }

    boolean isWhole() {
        return size == 0 || holding(0, size) != null;
    }

    @Override
    public @Nullable MemorySegment view(long position, long length) {
        FetchedRange held = holding(position, length);
        return held == null ? null : held.view(position, length);
    }

    private @Nullable FetchedRange holding(long position, long length) {
        Objects.checkFromIndexSize(position, length, size);
        if (closed) {
            throw new IllegalStateException(downloads.origin().locate(key) + ": the snapshot is closed");
        }
        return first != null && first.covers(position, length) ? first : whole;
    }

    @Override
    public void read(long position, MemorySegment into) {
        Objects.checkFromIndexSize(position, into.byteSize(), size);
        for (long done = 0; done < into.byteSize(); ) {
            long from = position + done;
            MemorySegment rest = into.asSlice(done);
            FetchedRange held = holding(from, rest.byteSize());
            if (held != null) {
                held.read(from, rest);
                return;
            }
            done += downloads.requests().run(downloads.origin().locate(key), () -> fetch(from, rest, true));
        }
    }

    /// The default would make a request for each of its small windows.
    @Override
    public void transferTo(long position, long length, WritableByteChannel target) throws IOException {
        if (holding(position, length) != null) {
            Snapshot.super.transferTo(position, length, target);
            return;
        }
        try (Scratch stage = Scratch.take(Math.min(length, Streams.CARRY_BYTES))) {
            Streams.carry(this, position, length, stage.segment(), target);
        }
    }

    /// Returns how much of `into` it filled: a server may cap the length of a range. A whole value is kept instead.
    private long fetch(long position, MemorySegment into, boolean ranged) throws IOException {
        String asked = ranged ? ContentRange.request(position, into.byteSize()) : null;
        try (Reply reply = downloads.origin().get(key, asked, EntityTags.isStrong(tag) ? tag : null)) {
            int status = ContentRange.statusOf(reply);
            if (status == 412 || status == 416 || downloads.isAbsent(reply)) {
                throw changed();
            }
            if (!ranged || (status != 400 && status != 501)) {
                Downloads.check(reply);
                checkVersion(reply);
                if (status != 206) {
                    keep(Bodies.whole(reply, FetchedRange.MAX_UNDECLARED));
                    return 0;
                }
            }
            ContentRange range = status == 206 ? ContentRange.ofBody(reply) : null;
            if (range != null && range.size() != size) {
                throw changed();
            }
            if (range != null && range.start() <= position && position < range.end()) {
                long count = Math.min(into.byteSize(), range.end() - position);
                reply.body().skipNBytes(position - range.start());
                Streams.fill(reply.body(), into.asSlice(0, count));
                return count;
            }
        }
        if (!ranged) {
            throw new StoreException("the server sent a part of the value when the whole was asked for");
        }
        return fetch(position, into, false);
    }

    private void checkVersion(Reply reply) {
        String newTag = tagOf(reply);
        String newModified = reply.header("Last-Modified");
        boolean otherTag = tag != null && newTag != null && !strong(tag).equals(strong(newTag));
        boolean otherDate = modified != null && newModified != null && !modified.equals(newModified);
        // Mirrors of one value may differ in their dates.
        if (otherTag || (otherDate && !(EntityTags.isStrong(tag) && EntityTags.isStrong(newTag)))) {
            throw changed();
        }
    }

    private synchronized void keep(FetchedRange value) {
        if (value.bytes().size() != size) {
            value.close();
            throw changed();
        }
        if (whole == null && !closed) {
            whole = value;
        } else {
            value.close();
        }
    }

    private static @Nullable String tagOf(Reply reply) {
        String tag = reply.header("ETag");
        return tag == null || tag.isEmpty() || tag.equals("\"\"") ? null : tag;
    }

    private static String strong(String tag) {
        return tag.startsWith("W/") ? tag.substring(2) : tag;
    }

    private static ValueChangedException changed() {
        return new ValueChangedException("the value was replaced or deleted while it was read");
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (first != null) {
            first.close();
        }
        FetchedRange kept = whole;
        if (kept != null) {
            kept.close();
        }
    }
}
