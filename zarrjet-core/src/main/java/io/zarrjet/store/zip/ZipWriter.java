package io.zarrjet.store.zip;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.store.Upload;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;

/// Writes a whole zip file, with ZIP64 records where a size, an offset or the count needs them.
final class ZipWriter {
    private static final int WINDOW = 4 << 20;

    private final Upload upload;
    private final ByteBuffer buffer;
    private long flushed;

    private ZipWriter(Upload upload, Scratch window) {
        this.upload = upload;
        this.buffer = window.segment().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /// Returns the zip's size. Members that are not staged are copied from `old` as they are stored.
    static long write(Upload upload, Collection<Member> members, ZipFile old, byte[] comment) {
        try (Scratch window = Scratch.take(WINDOW)) {
            ZipWriter writer = new ZipWriter(upload, window);
            long[] offsets = new long[members.size()];
            int count = 0;
            for (Member member : members) {
                offsets[count++] = writer.position();
                writer.localHeader(member);
                writer.copy(old.packed(member), window.segment());
            }
            long start = writer.position();
            count = 0;
            for (Member member : members) {
                writer.directoryEntry(member, offsets[count++]);
            }
            writer.end(count, start, comment);
            writer.flush();
            return writer.flushed;
        }
    }

    private void localHeader(Member member) {
        boolean wide = isWide(member);
        room(Member.LOCAL_LENGTH + member.name().length + 20).putInt(Member.LOCAL_SIGNATURE);
        common(member, wide);
        buffer.putShort((short) (wide ? 20 : 0)).put(member.name());
        if (wide) {
            buffer.putShort((short) 1)
                    .putShort((short) 16)
                    .putLong(member.size())
                    .putLong(member.packedSize());
        }
    }

    private void directoryEntry(Member member, long offset) {
        boolean wide = isWide(member) || offset >= Directory.IN_ZIP64;
        room(46 + member.name().length + 28).putInt(Directory.ENTRY_SIGNATURE).putShort((short) member.madeBy());
        common(member, wide);
        // The three zeros are the comment's length, the disk and the internal attributes.
        buffer.putShort((short) (wide ? 28 : 0))
                .putShort((short) 0)
                .putShort((short) 0)
                .putShort((short) 0);
        buffer.putInt(member.attributes()).putInt(wide ? -1 : (int) offset).put(member.name());
        if (wide) {
            buffer.putShort((short) 1).putShort((short) 24);
            buffer.putLong(member.size()).putLong(member.packedSize()).putLong(offset);
        }
    }

    /// The fields that both headers have, from the version needed to the name's length.
    private void common(Member member, boolean wide) {
        buffer.putShort((short) (wide ? 45 : 20)).putShort((short) (member.flags() & ~Member.SIZES_FOLLOW));
        buffer.putShort((short) member.method()).putInt(member.modified()).putInt(member.crc());
        buffer.putInt(wide ? -1 : (int) member.packedSize()).putInt(wide ? -1 : (int) member.size());
        buffer.putShort((short) member.name().length);
    }

    private void end(int count, long start, byte[] comment) {
        long end = position();
        room(Directory.MAX_TAIL);
        if (count >= 0xffff || end >= Directory.IN_ZIP64) {
            buffer.putInt(Directory.END64_SIGNATURE)
                    .putLong(44)
                    .putShort((short) 45)
                    .putShort((short) 45);
            buffer.putInt(0)
                    .putInt(0)
                    .putLong(count)
                    .putLong(count)
                    .putLong(end - start)
                    .putLong(start);
            buffer.putInt(Directory.LOCATOR_SIGNATURE).putInt(0).putLong(end).putInt(1);
        }
        short shortCount = (short) Math.min(count, 0xffff);
        buffer.putInt(Directory.END_SIGNATURE).putInt(0).putShort(shortCount).putShort(shortCount);
        buffer.putInt((int) Math.min(end - start, Directory.IN_ZIP64))
                .putInt((int) Math.min(start, Directory.IN_ZIP64));
        buffer.putShort((short) comment.length).put(comment);
    }

    private void copy(ByteSource bytes, MemorySegment window) {
        for (long done = 0; done < bytes.size(); ) {
            int count = (int) Math.min(room(1).remaining(), bytes.size() - done);
            bytes.read(done, window.asSlice(buffer.position(), count));
            buffer.position(buffer.position() + count);
            done += count;
        }
    }

    private static boolean isWide(Member member) {
        return Math.max(member.size(), member.packedSize()) >= Directory.IN_ZIP64;
    }

    private long position() {
        return flushed + buffer.position();
    }

    private ByteBuffer room(int length) {
        if (buffer.remaining() < length) {
            flush();
        }
        return buffer;
    }

    private void flush() {
        upload.write(flushed, MemorySegment.ofBuffer(buffer.flip()));
        flushed += buffer.limit();
        buffer.clear();
    }
}
