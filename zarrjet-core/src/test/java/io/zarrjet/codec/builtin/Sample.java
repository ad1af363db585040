package io.zarrjet.codec.builtin;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Numbers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// A codec, the type that it is given, and data to try it on.
record Sample(CodecSpec spec, DataType type, int count) {
    /// Settings come as names and values in turn.
    static CodecSpec spec(String name, Object... settings) {
        CodecSpec spec = CodecSpec.of(name);
        for (int i = 0; i < settings.length; i += 2) {
            spec = spec.with((String) settings[i], settings[i + 1]);
        }
        return spec;
    }

    static Sample of(DataType type, int count, String name, Object... settings) {
        return new Sample(spec(name, settings), type, count);
    }

    /// Compressors, checksums and shuffles.
    static List<Sample> lossless() {
        List<Sample> all = new ArrayList<>();
        Map<String, Object> delta = Map.of("id", 3, "dist", 4);
        for (CodecSpec spec : List.of(
                spec("zstd", "level", 3),
                spec("zstd", "level", -5, "checksum", true),
                spec("gzip", "level", 0),
                spec("gzip", "level", 5),
                spec("zlib", "level", 9),
                spec("lz4", "acceleration", 2),
                spec("bz2", "level", 1),
                spec("lzma"),
                spec("lzma", "preset", 9, "check", 1),
                spec("lzma", "filters", List.of(delta, Map.of("id", 33, "preset", 1))),
                spec("lzma", "format", 2, "preset", 1),
                spec("lzma", "format", 3, "filters", List.of(delta, Map.of("id", 4), Map.of("id", 33, "preset", 1))),
                spec("lzma", "format", 3, "filters", List.of(Map.of("id", 0x4000000000000001L, "lc", 1, "lp", 2))),
                spec("shuffle", "elementsize", 4),
                spec("crc32"),
                spec("crc32", "location", "end"),
                spec("crc32c"),
                spec("crc32c", "location", "start"),
                spec("adler32"),
                spec("fletcher32"))) {
            all.add(new Sample(spec, DataType.FLOAT32, 30_011));
        }
        all.add(of(DataType.UINT8, 1001, "fletcher32"));
        for (String name : List.of("blosclz", "lz4", "lz4hc", "zstd", "zlib", "snappy")) {
            for (int shuffle = 0; shuffle <= 2; shuffle++) {
                all.add(of(DataType.FLOAT32, 150_008, "blosc", "cname", name, "clevel", 2, "shuffle", shuffle));
            }
        }
        for (int size : new int[] {1, 2, 3, 8, 16, 20, 300}) {
            DataType type = DataType.fixedBytes(size);
            all.add(of(type, 5003, "shuffle", "elementsize", size));
            all.add(of(type, 5003, "blosc", "shuffle", -1, "blocksize", 1000));
            all.add(of(type, 5016, "blosc", "shuffle", 2));
        }
        all.add(of(DataType.INT16, 5000, "blosc", "clevel", 0));
        all.add(of(DataType.INT16, 5, "blosc"));
        return all;
    }

    static List<Sample> filters() {
        List<Sample> all = new ArrayList<>();
        for (String pair : List.of(
                "<i2 <i2", ">i4 <i2", "|u1 |u1", "<u2 <i4", "<i8 >i8", "<f4 <f4", "<f8 <f4", "<f4 <f8", "<f2 <f2",
                "<f4 <i4", "<i4 <f4")) {
            String[] types = pair.split(" ");
            all.add(of(typeOf(types[0]), 1001, "delta", "dtype", types[0], "astype", types[1]));
            all.add(of(typeOf(types[0]), 1001, "astype", "decode_dtype", types[0], "encode_dtype", types[1]));
        }
        for (String pair :
                List.of("<f8 <i2", "<f4 <i2", "<f4 >u2", "<f2 <i2", "<f8 <f4", "<f4 <f2", "<i4 <i2", "<i8 <i4")) {
            String[] types = pair.split(" ");
            for (Number[] by : new Number[][] {{-3, 10}, {-0.1, 3.3}, {-7, 0.3}}) {
                all.add(of(
                        typeOf(types[0]),
                        1001,
                        "fixedscaleoffset",
                        "dtype",
                        types[0],
                        "astype",
                        types[1],
                        "offset",
                        by[0],
                        "scale",
                        by[1]));
            }
        }
        for (String type : List.of("<f2", "<f4", "<f8")) {
            for (int digits = -1; digits <= 2; digits++) {
                all.add(of(typeOf(type), 1001, "quantize", "digits", digits, "dtype", type, "astype", "<f4"));
            }
            for (int bits : new int[] {0, 3, 10}) {
                all.add(of(typeOf(type), 1001, "bitround", "keepbits", bits));
            }
            all.add(of(typeOf(type), 1001, "scale_offset", "offset", 5.3, "scale", 0.1));
        }
        all.add(of(DataType.INT16, 1001, "scale_offset", "offset", 50, "scale", -7));
        all.add(of(DataType.UINT64, 1001, "scale_offset", "scale", 1L << 57));
        all.add(of(DataType.BOOL, 1001, "packbits"));
        all.add(of(DataType.BOOL, 64, "packbits"));
        return all;
    }

    private static DataType typeOf(String numpy) {
        return switch (numpy.substring(1)) {
            case "u1" -> DataType.UINT8;
            case "u2" -> DataType.UINT16;
            case "i2" -> DataType.INT16;
            case "i4" -> DataType.INT32;
            case "i8" -> DataType.INT64;
            case "f2" -> DataType.FLOAT16;
            case "f4" -> DataType.FLOAT32;
            default -> DataType.FLOAT64;
        };
    }

    Codec codec() {
        return Codecs.create(spec, type, spec.name().equals("scale_offset") ? 3 : 2);
    }

    /// Noisy values from 0 to 100, with runs and with repeats from near and far.
    byte[] data() {
        Random random = new Random(count);
        int size = type.itemSize();
        byte[] bytes = new byte[count * size];
        MemorySegment data = MemorySegment.ofArray(bytes);
        Object order =
                spec.configuration().getOrDefault("dtype", spec.configuration().get("decode_dtype"));
        for (int i = 0; i < count; i++) {
            double value = 50 + 40 * Math.sin(i / 300.0) + 10 * random.nextDouble();
            long at = (long) i * size;
            switch (type.kind()) {
                case FLOAT -> Numbers.setDouble(type, data, at, value);
                case INT, UINT -> Numbers.setBits(data, at, size, (long) value);
                case BOOL -> bytes[i] = (byte) random.nextInt(2);
                default -> {
                    for (int k = 0; k < size; k++) {
                        bytes[i * size + k] = (byte) (value / (k + 1) + k);
                    }
                }
            }
            if (String.valueOf(order).startsWith(">")) {
                byte[] element = Arrays.copyOfRange(bytes, i * size, (i + 1) * size);
                for (int k = 0; k < size; k++) {
                    bytes[i * size + k] = element[size - 1 - k];
                }
            }
        }
        for (int repeat = 0; repeat < count / 100; repeat++) {
            int length = random.nextInt(90);
            int to = random.nextInt(1, count - length);
            int from = Math.max(0, to - (1 << random.nextInt(15)));
            for (int k = 0; k < length * size; k++) {
                bytes[to * size + k] = bytes[from * size + k];
            }
        }
        return bytes;
    }

    static byte[] encode(Codec codec, byte[] decoded) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out =
                    arena.allocate(codec.maxEncodedSize(decoded.length)).fill((byte) decoded.length);
            long length = codec.encode(arena.allocateFrom(Layouts.BYTE, decoded).asReadOnly(), out);
            return out.asSlice(0, length).toArray(Layouts.BYTE);
        }
    }

    /// Returns null if `room` is too small. Fails if a byte of the result is left as it was, or one past the room
    /// is not.
    static byte[] decode(Codec codec, byte[] encoded, int room) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment in = arena.allocateFrom(Layouts.BYTE, encoded).asReadOnly();
            byte[] first = decodeOver(codec, in, arena.allocate(room + 64L), (byte) 0x55);
            if (!Arrays.equals(first, decodeOver(codec, in, arena.allocate(room + 64L), (byte) 0xaa))) {
                throw new AssertionError("the result depends on the old bytes of the output");
            }
            return first;
        }
    }

    private static byte[] decodeOver(Codec codec, MemorySegment in, MemorySegment out, byte old) {
        long room = out.byteSize() - 64;
        long length = codec.decode(in, out.fill(old).asSlice(0, room));
        for (long at = room; at < out.byteSize(); at++) {
            if (out.get(Layouts.BYTE, at) != old) {
                throw new AssertionError("wrote past the end of the output");
            }
        }
        return length == Codec.OUTPUT_TOO_SMALL ? null : out.asSlice(0, length).toArray(Layouts.BYTE);
    }
}
