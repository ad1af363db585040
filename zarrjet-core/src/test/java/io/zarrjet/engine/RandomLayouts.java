package io.zarrjet.engine;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.nd.DataType;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Draws the grid and the codecs of an array.
final class RandomLayouts {
    private static final List<String> COMPRESSORS = List.of(
            "none",
            "none",
            "none",
            "zstd:1",
            "zstd:1",
            "gzip:1",
            "lz4",
            "blosc",
            "blosc:zstd:1:bitshuffle",
            "blosc:blosclz:3:noshuffle");

    private RandomLayouts() {}

    /// @param large whether there should be few chunks, and so large ones
    static ArrayBuilder draw(Palette palette, long[] shape, boolean large, Random random) {
        DataType type = palette.type;
        int rank = shape.length;
        long[] chunks = new long[rank];
        Arrays.setAll(
                chunks,
                axis -> (large ? shape[axis] / 8 : 0)
                        + 1
                        + random.nextLong(shape[axis] + 1) / (1 + random.nextInt(large ? 2 : 3)));
        ArrayBuilder builder = Zarr.newArray(type, shape).chunks(chunks).fillValue(palette.fill());
        builder.compressor(Compressor.parse(COMPRESSORS.get(random.nextInt(COMPRESSORS.size()))));
        boolean numeric = !type.isVariableLength() && type.fields().isEmpty();
        int kind = random.nextInt(rank == 0 ? 5 : 9);
        if (kind == 4 || kind == 8) {
            long[] shards = times(chunks, random);
            return builder.chunks(kind == 4 ? shards : (shards = times(shards, random)))
                    .codecs(shard(type, shards, chunks, kind == 8, random));
        }
        if (numeric && random.nextInt(3) == 0) {
            builder.byteOrder(ByteOrder.BIG_ENDIAN);
        } else if (type.kind() == DataType.Kind.INT && random.nextBoolean()) {
            builder.filters(CodecSpec.of(random.nextBoolean() ? "delta" : "shuffle"));
        }
        if (kind == 0) {
            return builder.zarrFormat(2)
                    .order(random.nextBoolean() ? ArrayBuilder.Order.C : ArrayBuilder.Order.F)
                    .separator(random.nextBoolean() ? '.' : '/');
        }
        if (rank > 1 && random.nextInt(3) == 0) {
            builder.transpose(order(rank, random));
        }
        builder.indexLocation(
                random.nextInt(3) == 0 ? ArrayBuilder.IndexLocation.START : ArrayBuilder.IndexLocation.END);
        return switch (kind) {
            case 1 -> builder;
            case 5 -> builder.rectilinearChunks(edges(shape, axis -> 1 + random.nextLong(2 * chunks[axis])));
            case 6 -> builder.rectilinearShards(edges(shape, axis -> chunks[axis] * (1 + random.nextInt(3))));
            default -> builder.shards(times(chunks, random));
        };
    }

    private static long[][] edges(long[] shape, java.util.function.IntToLongFunction edge) {
        long[][] edges = new long[shape.length][];
        for (int axis = 0; axis < shape.length; axis++) {
            LongStream.Builder all = LongStream.builder();
            for (long sum = 0; sum < Math.max(1, shape[axis]); ) {
                long next = edge.applyAsLong(axis);
                all.add(next);
                sum += next;
            }
            edges[axis] = all.build().toArray();
        }
        return edges;
    }

    private static long[] times(long[] shape, Random random) {
        return Arrays.stream(shape)
                .map(edge -> edge * (1 + random.nextInt(shape.length > 3 ? 2 : 3)))
                .toArray();
    }

    static int[] order(int rank, Random random) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, rank).boxed().toList());
        Collections.shuffle(order, random);
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    /// A shard that may follow a transpose, hold further shards, and stand before a compressor.
    static List<CodecSpec> shard(DataType type, long[] outer, long[] leaf, boolean nested, Random random) {
        List<CodecSpec> chain = new ArrayList<>();
        long[] inner = leaf.clone();
        for (int axis = 0; nested && axis < inner.length; axis++) {
            inner[axis] *= outer[axis] / leaf[axis] % 2 == 0 ? 2 : 1;
        }
        int[] order = IntStream.range(0, leaf.length).toArray();
        if (leaf.length > 1 && random.nextBoolean()) {
            order = order(leaf.length, random);
            chain.add(CodecSpec.of("transpose")
                    .with("order", Arrays.stream(order).boxed().toList()));
        }
        long[] stored = Arrays.stream(order).mapToLong(axis -> inner[axis]).toArray();
        List<CodecSpec> codecs = nested
                ? shard(
                        type,
                        stored,
                        Arrays.stream(order).mapToLong(axis -> leaf[axis]).toArray(),
                        false,
                        random)
                : leaf(type, random);
        CodecSpec bytes = CodecSpec.of("bytes").with("endian", random.nextBoolean() ? "big" : "little");
        chain.add(CodecSpec.of("sharding_indexed")
                .with("chunk_shape", Arrays.stream(stored).boxed().toList())
                .with("codecs", codecs)
                .with("index_codecs", random.nextInt(4) == 0 ? List.of(bytes) : List.of(bytes, CodecSpec.of("crc32c")))
                .with("index_location", random.nextBoolean() ? "start" : "end"));
        if (random.nextInt(3) == 0) {
            chain.add(
                    random.nextBoolean()
                            ? CodecSpec.of("crc32c")
                            : CodecSpec.of("gzip").with("level", 1));
        }
        return chain;
    }

    private static List<CodecSpec> leaf(DataType type, Random random) {
        List<CodecSpec> chain = new ArrayList<>();
        chain.add(
                type.isVariableLength()
                        ? CodecSpec.of(type.equals(DataType.STRING) ? "vlen-utf8" : "vlen-bytes")
                        : CodecSpec.of("bytes").with("endian", random.nextBoolean() ? "big" : "little"));
        if (random.nextInt(3) == 0) {
            chain.add(CodecSpec.of("crc32c"));
        }
        if (random.nextBoolean()) {
            chain.add(CodecSpec.of("zstd").with("level", 1));
        }
        return chain;
    }
}
