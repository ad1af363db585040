package io.zarrjet.codec.chain;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/// How a shard's index is stored, and the marker that stands in its place while the shard is appended to.
///
/// The marker is the last 20 bytes of the shard: the shard's size before the append, the ASCII text `ZJAPPND1`, whose
/// digit is its version, and the CRC-32C of both. In an index, that text would be a length of over 2^61 bytes, so no
/// index looks like a marker. A reader that finds one takes the index that ends at the old size.
///
/// @param checked whether the index ends in a checksum, without which others would take a marker for entries
public record IndexFormat(ChunkCodec codec, boolean atStart, boolean checked) {
    public static final int MARKER_SIZE = 20;

    private static final long MARKER_TEXT = 0x31444e5050414a5aL;
    private static final int ATTEMPTS = 3;

    /// The stored size.
    public long size() {
        return codec.maxEncodedSize();
    }

    public ByteRange range() {
        return atStart ? new ByteRange(0, size()) : ByteRange.suffix(size());
    }

    public boolean allowsAppending() {
        return checked && !atStart;
    }

    public ShardIndex read(ByteSource shard, Work work) {
        ShardIndex.Keeper keeper = shard instanceof ShardIndex.Keeper keeping ? keeping : null;
        ShardIndex index = keeper == null ? null : keeper.keptIndex();
        for (int attempt = 1; index == null; attempt++) {
            try {
                index = read(shard, shard.size(), allowsAppending());
            } catch (CorruptDataException e) {
                // An appender writes the index in place, and a read in the same instant sees some of it.
                if (attempt == ATTEMPTS || !allowsAppending() || keeper == null || work.isRemote()) {
                    throw e;
                }
                LockSupport.parkNanos(attempt * 2_000_000L);
                continue;
            }
            if (keeper != null) {
                keeper.keep(index);
            }
        }
        return index;
    }

    private ShardIndex read(ByteSource shard, long end, boolean mayBeMarked) {
        long size = size();
        if (end < size) {
            throw new CorruptDataException("the shard has " + end + " bytes, fewer than its index of " + size);
        }
        Work work = Work.bookkeeping();
        try (Buffers buffers = new Buffers(work)) {
            MemorySegment stored = buffers.load(shard.slice(atStart ? 0 : end - size, size));
            long before = mayBeMarked ? markedSize(stored.asSlice(size - MARKER_SIZE)) : -1;
            if (before >= 0 && before < end) {
                return read(shard, before, false);
            }
            long[] entries = new long[(int) Shapes.size(codec.layout().shape())];
            try {
                codec.decode(ByteSource.of(stored), whole(entries), work);
            } catch (CorruptDataException e) {
                throw new CorruptDataException("the shard index is damaged: " + e.problem(), e);
            }
            return new ShardIndex(entries, end);
        }
    }

    /// Encodes entries, and passes the bytes to `user`, for whose call alone they are valid.
    public void write(long[] entries, Consumer<ByteSource> user) {
        Work work = Work.bookkeeping();
        try (Sink sink = Sink.holding(size(), work)) {
            codec.encode(null, whole(entries), codec.layout().shape(), sink, work);
            user.accept(ByteSource.of(sink.joined()));
        }
    }

    private Box whole(long[] entries) {
        return Box.whole(View.over(
                DataType.UINT64, MemorySegment.ofArray(entries), codec.layout().shape()));
    }

    public static byte[] marker(long sizeBefore) {
        ByteBuffer marker = ByteBuffer.allocate(MARKER_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        CRC32C checksum = new CRC32C();
        checksum.update(marker.putLong(sizeBefore).putLong(MARKER_TEXT).array(), 0, 16);
        return marker.putInt((int) checksum.getValue()).array();
    }

    /// The size that a marker names, or -1 if these bytes are no marker.
    private static long markedSize(MemorySegment tail) {
        long before = tail.get(Layouts.LONG, 0);
        boolean marked =
                tail.get(Layouts.LONG, 8) == MARKER_TEXT && Arrays.equals(tail.toArray(Layouts.BYTE), marker(before));
        return marked ? before : -1;
    }
}
