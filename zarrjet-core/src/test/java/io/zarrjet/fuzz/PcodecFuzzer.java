package io.zarrjet.fuzz;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Any bytes as pcodec data: they are refused with a typed error, or decode to the same numbers every time.
public final class PcodecFuzzer {
    private static final int ROOM = 1 << 13;
    private static final List<DataType> TYPES = List.of(
            DataType.UINT8,
            DataType.INT8,
            DataType.UINT16,
            DataType.INT16,
            DataType.FLOAT16,
            DataType.UINT32,
            DataType.INT32,
            DataType.FLOAT32,
            DataType.UINT64,
            DataType.INT64,
            DataType.FLOAT64);

    private PcodecFuzzer() {}

    /// The first byte chooses the type, and the rest is the data.
    public static void fuzzerTestOneInput(byte[] data) {
        if (data.length == 0) {
            return;
        }
        Codec codec = Codecs.create(CodecSpec.of("pcodec"), TYPES.get(Math.floorMod(data[0], TYPES.size())), 2);
        MemorySegment in = MemorySegment.ofArray(Arrays.copyOfRange(data, 1, data.length));
        MemorySegment zeros = MemorySegment.ofArray(new byte[ROOM]);
        long length;
        try {
            length = codec.decode(in, zeros);
        } catch (CorruptDataException | UnsupportedFeatureException refused) {
            return;
        }
        if (length != Codec.OUTPUT_TOO_SMALL) {
            MemorySegment ones = MemorySegment.ofArray(new byte[(int) length]).fill((byte) -1);
            if (codec.decode(in, ones) != length || ones.mismatch(zeros.asSlice(0, length)) >= 0) {
                throw new AssertionError("the result depends on the old bytes of the output");
            }
        }
    }

    /// The small samples from pcodec's own encoder, whose names start with their types.
    public static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        List<String> names = TYPES.stream().map(DataType::toString).toList();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/io/zarrjet/codec/pco"))) {
            for (Path file : files.sorted().toList()) {
                int type = names.indexOf(file.getFileName().toString().replaceFirst("_.*", ""));
                byte[] bytes = Files.readAllBytes(file);
                if (type >= 0 && bytes.length < 4000) {
                    seeds.add(ByteBuffer.allocate(1 + bytes.length)
                            .put((byte) type)
                            .put(bytes)
                            .array());
                }
            }
        }
        return seeds;
    }
}
