package io.zarrjet.hdf5.filter;

import static io.zarrjet.hdf5.filter.FilterDecoder.check;

import io.zarrjet.codec.Codec;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The n-bit filter, which stores only the significant bits of each number, one number after the other.
///
/// Its settings are their own count, whether nothing is left out, the number of elements, and then the type: a
/// class, a size, and what the class adds.
final class NbitDecoder implements FilterDecoder {
    private static final int NUMBER = 1;
    private static final int ARRAY = 2;
    private static final int RECORD = 3;
    private static final int MAX_DEPTH = 64;
    private static final String MISFIT = "a part of its type does not fit the whole";

    private final int[] settings;
    private int next = 3;
    private final Part element;

    private interface Unpacker {
        void unpack(BitReader in, MemorySegment out, long at);
    }

    private record Part(int size, Unpacker unpacker) {}

    NbitDecoder(int[] settings) {
        this.settings = settings;
        element = part(0);
    }

    private Part part(int depth) {
        int kind = settings[next++];
        int size = settings[next++];
        check(size > 0 && depth < MAX_DEPTH, "its settings describe no type");
        Unpacker unpacker = switch (kind) {
            case NUMBER -> number(size, settings[next++] == 1, settings[next++], settings[next++]);
            case ARRAY -> {
                Part item = part(depth + 1);
                check(size % item.size == 0, MISFIT);
                yield (in, out, at) -> {
                    for (long offset = 0; offset < size; offset += item.size) {
                        item.unpacker.unpack(in, out, at + offset);
                    }
                };
            }
            case RECORD -> {
                List<Unpacker> members = new ArrayList<>();
                long total = 0;
                for (int left = settings[next++]; left > 0; left--) {
                    int offset = settings[next++];
                    Part member = part(depth + 1);
                    total += member.size;
                    check(offset >= 0 && offset <= size - member.size && total <= size, MISFIT);
                    members.add((in, out, at) -> member.unpacker.unpack(in, out, at + offset));
                }
                yield (in, out, at) -> members.forEach(member -> member.unpack(in, out, at));
            }
            default ->
                (in, out, at) -> {
                    for (int i = 0; i < size; i++) {
                        out.set(Layouts.BYTE, at + i, (byte) in.take(8));
                    }
                };
        };
        return new Part(size, unpacker);
    }

    private static Unpacker number(int size, boolean bigEndian, int precision, int offset) {
        check(precision > 0 && offset >= 0 && (long) precision + offset <= 8L * size, "a number does not fit its size");
        if (size <= 8) {
            return (in, out, at) -> BitReader.store(in.take(precision) << offset, out, at, size, bigEndian);
        }
        return (in, out, at) -> {
            for (int place = (offset + precision - 1) / 8; place >= offset / 8; place--) {
                int low = Math.max(offset, 8 * place);
                long bits = in.take(Math.min(offset + precision, 8 * place + 8) - low) << low % 8;
                out.set(Layouts.BYTE, at + (bigEndian ? size - 1 - place : place), (byte) bits);
            }
        };
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        boolean unchanged = settings[1] != 0;
        long size = unchanged ? in.byteSize() : Integer.toUnsignedLong(settings[2]) * element.size;
        if (size > out.byteSize()) {
            return Codec.OUTPUT_TOO_SMALL;
        }
        if (unchanged) {
            return FilterPipeline.copy(in, out);
        }
        out.asSlice(0, size).fill((byte) 0);
        BitReader bits = new BitReader(in);
        for (long at = 0; at < size; at += element.size) {
            element.unpacker.unpack(bits, out, at);
        }
        return size;
    }
}
