package io.zarrjet.fuzz;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// A Jazzer target: any bytes either decode as a Blosc frame or give the typed error, and any bytes survive a round
/// trip.
public final class BloscFuzzer {
    private static final int ROOM = 1 << 17;
    private static final List<String> COMPRESSORS = List.of("blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd");

    private BloscFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment in = arena.allocateFrom(Layouts.BYTE, input);
            decodeTwice(in, arena);
            if (input.length >= 4) {
                roundTrip(input, in, arena);
            }
        }
    }

    /// Two outputs with different old bytes show a byte that was left unwritten.
    private static void decodeTwice(MemorySegment in, Arena arena) {
        Codec blosc = Codecs.create(CodecSpec.of("blosc"), DataType.UINT8, 2);
        MemorySegment zeros = arena.allocate(ROOM);
        long length;
        try {
            length = blosc.decode(in, zeros);
        } catch (CorruptDataException expected) {
            return;
        }
        if (length != Codec.OUTPUT_TOO_SMALL) {
            MemorySegment ones = arena.allocate(length).fill((byte) -1);
            if (blosc.decode(in, ones) != length || ones.mismatch(zeros.asSlice(0, length)) >= 0) {
                throw new AssertionError("the result depends on the old bytes of the output");
            }
        }
    }

    private static void roundTrip(byte[] input, MemorySegment in, Arena arena) {
        CodecSpec spec = CodecSpec.of("blosc")
                .with("cname", COMPRESSORS.get(Math.floorMod(input[0], COMPRESSORS.size())))
                .with("shuffle", Math.floorMod(input[1], 3))
                .with("blocksize", 8 * (input[2] & 0xff))
                .with("typesize", input[3] & 0xff);
        Codec blosc = Codecs.create(spec, DataType.UINT8, 2);
        MemorySegment frame = arena.allocate(blosc.maxEncodedSize(input.length));
        MemorySegment out = arena.allocate(input.length);
        if (blosc.decode(frame.asSlice(0, blosc.encode(in, frame)), out) != input.length || out.mismatch(in) >= 0) {
            throw new AssertionError("a round trip through " + spec + " changed the bytes");
        }
    }
}
