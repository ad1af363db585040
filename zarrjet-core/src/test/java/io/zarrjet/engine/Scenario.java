package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayAppender;
import io.zarrjet.ArrayWriter;
import io.zarrjet.ChunkCache;
import io.zarrjet.Chunks;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One random array, and random calls on it and on a plain model of it.
final class Scenario {
    private final Random random;
    private final Palette palette;
    private final boolean large;
    private final Store store;
    private final ZarrArray array;
    private final List<String> log = new ArrayList<>();
    private long[] shape;
    private byte[] model;

    Scenario(long seed, boolean large, Path folder) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.large = large;
        palette = new Palette(Palette.TYPES.get(random.nextInt(Palette.TYPES.size())), random);
        shape = new long[large ? 1 + random.nextInt(3) : random.nextInt(6)];
        double elements =
                !large ? 1500 : palette.type.isVariableLength() ? 80_000 : 1.5e6 / Math.max(2, palette.type.itemSize());
        double edge = Math.pow(elements, 1.0 / shape.length);
        Arrays.setAll(
                shape,
                _ -> large
                        ? (long) (edge * (0.7 + random.nextDouble(0.6)))
                        : random.nextInt(50) == 0 ? 0 : 1 + random.nextLong((long) Math.min(60, edge) + 1));
        model = new byte[Choice.size(shape)];
        int kind = random.nextInt(4);
        Store files = Store.open(
                folder.resolve("s" + seed).toString(), StoreOptions.defaults().withSync(false));
        store = kind == 0 ? Store.memory() : kind == 1 ? FaultyStore.remote() : files;
        ZarrOptions options = ZarrOptions.readWrite()
                .withAppendToShards(random.nextBoolean())
                .withWriteEmptyChunks(random.nextInt(5) == 0);
        if (random.nextInt(3) == 0) {
            options = options.withMemoryBudget(1L << random.nextInt(large ? 16 : 0, large ? 23 : 14));
        }
        if (random.nextInt(4) == 0) {
            options = options.withCache(ChunkCache.ofBytes(1L << random.nextInt(10, 26)));
        }
        array = RandomLayouts.draw(palette, shape, large, random)
                .options(options)
                .create(store);
        log.add("store " + kind + ", budget " + options.memoryBudget() + ", appends " + options.appendToShards()
                + ", cache " + (options.cache() != null) + ", " + array.metadata());
    }

    String log() {
        return log.getFirst()
                + log.stream()
                        .skip(1)
                        .map(line -> "\n" + line.substring(0, Math.min(200, line.length())))
                        .collect(Collectors.joining());
    }

    void run(int steps) {
        for (int step = 0; step < steps; step++) {
            switch (random.nextInt(12)) {
                case 0, 1, 2, 3 -> write();
                case 4, 5, 6 -> writeLazily();
                case 7, 8 -> stream();
                case 9 -> resize();
                case 10 -> append();
                default -> {
                    log.add("compact");
                    array.compact();
                    copyStoredChunk();
                }
            }
            read(Choice.any(shape, random));
            assertThat(array.counters().scratchBytes()).isZero();
        }
        log.add("read all through a new handle");
        assertThat(palette.mismatch(model, Zarr.openArray(store).read())).isEqualTo(-1);
        if (store instanceof FaultyStore watched) {
            assertThat(watched.held).hasValue(0);
        }
    }

    /// Noise, all fill, or runs of each.
    private byte[] numbers(int count) {
        byte[] numbers = new byte[count];
        int kind = random.nextInt(6);
        if (kind > 0) {
            random.nextBytes(numbers);
        }
        if (kind == 1) {
            Arrays.fill(numbers, 0, random.nextInt(count + 1), (byte) 0);
        }
        return numbers;
    }

    /// Memory of a shape: on or off the heap, confined, and with its axes permuted, reversed or spread out.
    private NdArray memory(long[] wanted, Arena confined) {
        int[] order = random.nextInt(3) == 0
                ? RandomLayouts.order(wanted.length, random)
                : IntStream.range(0, wanted.length).toArray();
        boolean strided = random.nextInt(3) == 0;
        long[] whole = new long[wanted.length];
        Index[] steps = new Index[wanted.length];
        for (int axis = 0; axis < wanted.length; axis++) {
            long step = strided ? new long[] {1, -1, 2}[random.nextInt(3)] : 1;
            whole[order[axis]] = wanted[axis] * Math.abs(step);
            steps[axis] = Index.slice(null, null, step);
        }
        NdArray memory = palette.type.isVariableLength() || random.nextInt(3) == 0
                ? NdArray.allocate(palette.type, whole)
                : NdArray.wrap(
                        palette.type,
                        confined.allocate(1 + (long) Choice.size(whole) * palette.type.itemSize())
                                .fill((byte) 1)
                                .asSlice(random.nextInt(2)),
                        whole);
        return memory.transpose(order).view(Selection.of(steps));
    }

    private NdArray values(byte[] numbers, long[] wanted, Arena confined) {
        NdArray values = memory(wanted, confined);
        values.copyFrom(palette.array(numbers, wanted));
        return values;
    }

    private void read(Choice choice) {
        log.add("read " + choice.selection());
        try (Arena confined = Arena.ofConfined()) {
            NdArray result;
            int kind = random.nextInt(5);
            if (kind < 2) {
                result = array.read(choice.selection());
            } else if (kind < 4) {
                result = memory(choice.shape(), confined);
                array.readInto(choice.selection(), result);
            } else {
                ArraySource part = array.select(choice.selection());
                ZarrArray copy = Zarr.newArrayLike(part)
                        .autoChunks(large ? 1 << 16 : 512)
                        .compressor(Compressor.none())
                        .create(Store.memory());
                copy.write(part);
                result = copy.read();
            }
            assertThat(result.shape()).isEqualTo(choice.shape());
            assertThat(palette.mismatch(choice.take(model), result))
                    .as("first wrong element")
                    .isEqualTo(-1);
            result.close();
        }
    }

    private void write() {
        Choice choice = Choice.any(shape, random);
        log.add("write " + choice.selection());
        byte[] numbers = numbers(choice.positions().length);
        try (Arena confined = Arena.ofConfined()) {
            if (random.nextInt(5) == 0) {
                byte[] one = numbers(1);
                Arrays.fill(numbers, one[0]);
                array.write(choice.selection(), palette.array(one, new long[0]));
            } else {
                array.write(choice.selection(), values(numbers, choice.shape(), confined));
            }
        }
        choice.put(numbers, model);
    }

    private long[] tile(long[] extents) {
        long[] tile = new long[extents.length];
        Arrays.setAll(
                tile,
                axis -> 1 + extents[axis] / (extents.length > 2 ? 4 : 12) + random.nextLong(extents[axis] / 2 + 2));
        return tile;
    }

    private void writeLazily() {
        Choice choice = Choice.any(shape, random);
        byte[] numbers = numbers(choice.positions().length);
        CountingSource source = new CountingSource(palette.array(numbers, choice.shape()));
        source.sequential = random.nextInt(3) == 0;
        source.block = random.nextBoolean() ? tile(choice.shape()) : null;
        if (random.nextInt(3) == 0) {
            source.data = new ArrayList<>();
            for (Region tile : Region.ofShape(choice.shape()).tiles(tile(choice.shape()))) {
                if (random.nextBoolean()) {
                    source.data.add(tile);
                } else {
                    Choice.of(tile, choice.shape()).put(new byte[(int) tile.size()], numbers);
                }
            }
        }
        log.add("write lazily " + choice.selection() + ", blocks " + Arrays.toString(source.block) + ", sequential "
                + source.sequential + ", regions " + (source.data != null));
        array.write(choice.selection(), source);
        source.assertPulledOnce();
        choice.put(numbers, model);
    }

    private void stream() {
        List<Region> boxes = new ArrayList<>();
        (random.nextBoolean() ? Region.ofShape(shape) : Choice.box(shape, random))
                .tiles(tile(shape))
                .forEach(boxes::add);
        for (int extra = random.nextInt(-2, 3); extra > 0; extra--) {
            boxes.add(Choice.box(shape, random));
        }
        if (random.nextBoolean()) {
            Collections.shuffle(boxes, random);
        }
        log.add("stream " + boxes);
        try (ArrayWriter writer = array.writer()) {
            for (Region box : boxes) {
                byte[] numbers = numbers((int) box.size());
                try (Arena confined = Arena.ofConfined()) {
                    writer.write(box, values(numbers, box.shape(), confined));
                }
                Choice.of(box, shape).put(numbers, model);
            }
        }
    }

    private void reshapeModel(IntToLongFunction extent) {
        long[] next = new long[shape.length];
        Arrays.setAll(next, extent);
        Region kept = Region.ofShape(shape).intersect(Region.ofShape(next));
        byte[] resized = new byte[Choice.size(next)];
        Choice.of(kept, next).put(Choice.of(kept, shape).take(model), resized);
        shape = next;
        model = resized;
    }

    private void resize() {
        reshapeModel(axis -> Math.max(0, shape[axis] + random.nextLong(-1 - shape[axis] / 3, 3 + shape[axis] / 4)));
        log.add("resize " + Arrays.toString(shape));
        array.resize(shape);
    }

    private void append() {
        if (shape.length == 0) {
            return;
        }
        int axis = random.nextInt(shape.length);
        boolean streams = random.nextBoolean() && !array.metadata().toString().contains("rectilinear");
        try (ArrayAppender appender = streams ? array.appender(axis) : null) {
            for (int count = random.nextInt(5); count > 0; count--) {
                long[] start = new long[shape.length];
                long[] added = shape.clone();
                start[axis] = shape[axis];
                added[axis] = random.nextLong(3 + shape[axis] / 8);
                log.add((streams ? "appender " : "append ") + Arrays.toString(added) + " along " + axis);
                byte[] numbers = numbers(Choice.size(added));
                try (Arena confined = Arena.ofConfined()) {
                    if (streams) {
                        appender.append(values(numbers, added, confined));
                    } else {
                        ArraySource values = random.nextBoolean()
                                ? values(numbers, added, confined)
                                : new CountingSource(palette.array(numbers, added));
                        assertThat(array.append(axis, values)).isEqualTo(start[axis]);
                    }
                }
                reshapeModel(other -> shape[other] + (other == axis ? added[axis] : 0));
                Choice.of(Region.of(start, added), shape).put(numbers, model);
            }
        }
        assertThat(array.shape()).isEqualTo(shape);
    }

    /// Deletes a chunk and puts its stored bytes back.
    private void copyStoredChunk() {
        Chunks chunks = random.nextBoolean() ? array.chunks() : array.shards();
        if (chunks.count() == 0) {
            return;
        }
        long[] index = chunks.index(random.nextLong(chunks.count()));
        Choice cell = Choice.of(chunks.region(index), shape);
        assertThat(palette.mismatch(cell.take(model), chunks.view(index))).isEqualTo(-1);
        byte[] bytes;
        try (Snapshot stored = chunks.readBytes(index);
                Stream<long[]> listed = chunks.stored()) {
            bytes = stored == null ? null : stored.toByteArray();
            assertThat(listed.anyMatch(other -> Arrays.equals(other, index))).isEqualTo(stored != null);
        }
        chunks.delete(index);
        assertThat(palette.mismatch(new byte[cell.positions().length], chunks.read(index)))
                .isEqualTo(-1);
        if (bytes != null) {
            chunks.writeBytes(index, ByteSource.of(bytes));
        }
    }
}
