package io.zarrjet.codec.blosc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.contract.CodecConfiguration;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BloscKernelTest {
    private final SplittableRandom random = new SplittableRandom(5);

    @BeforeAll
    static void needKernels() {
        assumeTrue(Kernels.areReady() && Lz4Block.inBlosc() != null, "no kernels");
    }

    /// C cannot be given a read-only array, so Java writes that frame.
    @Test
    void theKernelWritesTheFramesThatJavaDoes() {
        for (int round = 0; round < 300; round++) {
            int item = new int[] {1, 2, 3, 4, 8, 16}[random.nextInt(6)];
            long run = (long) item * random.nextInt(1, random.nextBoolean() ? 40 : 3000);
            long[] counts = {random.nextInt(1, 4), random.nextInt(1, 9)};
            long row = run + random.nextInt(9);
            long[] strides = {counts[1] * row, random.nextBoolean() ? row : -row};
            long first = strides[1] < 0 ? (counts[1] - 1) * row : 0;
            MemorySegment values = MemorySegment.ofArray(sample((int) (counts[0] * strides[0]), item));
            BlockCodec codec = codec(item);
            Runs rows = Runs.of(values, first, run, counts, strides);
            byte[] frame = encode(codec, rows);
            assertThat(frame)
                    .as("round " + round)
                    .isEqualTo(encode(codec, Runs.of(values.asReadOnly(), first, run, counts, strides)));
        }
    }

    /// The second array stores the same chunks, from values that come with their padding.
    @Test
    void edgeChunksAreStoredAsIfTheyHadBeenPadded() {
        for (int round = 0; round < 60; round++) {
            DataType type =
                    List.of(DataType.UINT8, DataType.UINT16, DataType.FLOAT64).get(random.nextInt(3));
            long[] chunks = Arrays.copyOfRange(
                    new long[] {random.nextInt(1, 4), random.nextInt(1, 20), random.nextInt(256, 900)},
                    random.nextInt(3),
                    3);
            long[] shape = Arrays.stream(chunks)
                    .map(edge -> random.nextLong(1, 2 * edge))
                    .toArray();
            long[] whole = new long[shape.length];
            Arrays.setAll(whole, axis -> Math.ceilDiv(shape[axis], chunks[axis]) * chunks[axis]);
            int fill = random.nextBoolean() ? 0 : 201;
            Compressor blosc = Compressor.blosc(
                    "lz4",
                    random.nextInt(1, 10),
                    random.nextBoolean() ? Compressor.Shuffle.BYTE : Compressor.Shuffle.NONE);
            byte[] bytes = sample((int) Shapes.byteSize(shape, type.itemSize()), type.itemSize());
            NdArray values = NdArray.wrap(type, MemorySegment.ofArray(bytes), shape);
            NdArray padded = NdArray.allocate(type, whole);
            padded.fill(fill);
            padded.view(Region.ofShape(shape)).copyFrom(values);
            assertThat(stored(values, chunks, fill, blosc))
                    .as("round " + round)
                    .isEqualTo(stored(padded, chunks, fill, blosc));
        }
    }

    @Test
    void anEdgeChunkNeedsNoPaddedCopy() {
        ZarrArray array = Zarr.newArray(DataType.UINT16, 100, 300)
                .chunks(512, 512)
                .compressor(Compressor.blosc("lz4"))
                .create(Store.memory());
        array.write(NdArray.wrap(DataType.UINT16, MemorySegment.ofArray(sample(60_000, 2)), 100, 300));
        assertThat(array.counters().peakScratchBytes()).isLessThan(2 * 512 * 512 * Short.BYTES);
    }

    private static Map<String, ByteBuffer> stored(NdArray values, long[] chunks, int fill, Compressor compressor) {
        Store store = Store.memory();
        Zarr.newArrayLike(values)
                .chunks(chunks)
                .fillValue(fill)
                .compressor(compressor)
                .create(store)
                .write(values);
        Map<String, ByteBuffer> frames = new HashMap<>();
        for (Store.Entry entry : store.list("c/", true).toList()) {
            try (Snapshot chunk = store.open(entry.key(), ByteRange.ALL)) {
                byte[] frame = new byte[(int) chunk.size()];
                chunk.read(0, MemorySegment.ofArray(frame));
                frames.put(entry.key(), ByteBuffer.wrap(frame));
            }
        }
        return frames;
    }

    @Test
    void usualFramesAreTakenAndOthersDeclined() {
        Runs values = Runs.of(MemorySegment.ofArray(new byte[48 << 10]));
        try (Scratch frame = Scratch.take(values.size() + BloscHeader.SIZE)) {
            for (int item : new int[] {1, 2, 3, 4}) {
                BloscHeader header = new BloscHeader(BloscHeader.BYTE_SHUFFLE, item, 48 << 10, 48 << 10, 0);
                long end = BloscKernel.writeBlocks(header, Lz4Block.fast(1), values, null, frame.segment());
                assertThat(end).isBetween(item == 3 ? BlockCodec.DECLINED : 200, item == 3 ? BlockCodec.DECLINED : 300);
                assertThat(BloscKernel.writeBlocks(header, Lz4Block.high(5), values, null, frame.segment()))
                        .isEqualTo(BlockCodec.DECLINED);
            }
        }
    }

    private BlockCodec codec(int item) {
        CodecSpec spec = CodecSpec.of("blosc")
                .with("clevel", random.nextInt(1, 10))
                .with("shuffle", random.nextInt(2))
                .with("blocksize", random.nextBoolean() ? 0 : random.nextInt(128, 40_000));
        return (BlockCodec) BloscCodec.of(new CodecConfiguration(spec), item);
    }

    /// Noise, one byte over and over, or few values.
    private byte[] sample(int size, int item) {
        byte[] bytes = new byte[size];
        int range = new int[] {256, 1, 3}[random.nextInt(3)];
        boolean sparse = random.nextBoolean();
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) (sparse && i % item > 0 ? 7 : random.nextInt(range));
        }
        return bytes;
    }

    private static byte[] encode(BlockCodec codec, Runs rows) {
        try (Scratch frame = Scratch.take(codec.maxEncodedSize(rows.size()))) {
            return frame.segment()
                    .asSlice(0, codec.encode(rows, frame.segment()))
                    .toArray(Layouts.BYTE);
        }
    }
}
