package io.zarrjet.codec.blosc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.contract.CodecConfiguration;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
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

    @Test
    void usualFramesAreTakenAndOthersDeclined() {
        Runs values = Runs.of(MemorySegment.ofArray(new byte[48 << 10]));
        try (Scratch frame = Scratch.take(values.size() + BloscHeader.SIZE)) {
            for (int item : new int[] {1, 2, 3, 4}) {
                BloscHeader header = new BloscHeader(BloscHeader.BYTE_SHUFFLE, item, 48 << 10, 48 << 10, 0);
                long end = BloscKernel.writeBlocks(header, Lz4Block.fast(1), values, frame.segment());
                assertThat(end)
                        .isBetween(item == 3 ? BloscKernel.DECLINED : 200, item == 3 ? BloscKernel.DECLINED : 300);
                assertThat(BloscKernel.writeBlocks(header, Lz4Block.high(5), values, frame.segment()))
                        .isEqualTo(BloscKernel.DECLINED);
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
