package io.zarrjet.codec.compress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdOutputStream;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.codec.contract.NumberAware;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Our own coders, judged by libzstd and zlib.
class CodecKernelsTest {
    private static final int BLOCK = 128 << 10;
    private static final int GUARD = 100;

    private final Random random = new Random(1);
    private final Arena arena = Arena.ofAuto();

    @BeforeAll
    static void needKernels() {
        assumeTrue(Kernels.areReady() || System.getenv("ZARRJET_KERNELS") != null, "built without a C compiler");
    }

    private MemorySegment offHeap(byte[] bytes) {
        return arena.allocateFrom(Layouts.BYTE, bytes);
    }

    private int upToAPowerOfTwo(int bits) {
        return 1 + random.nextInt(1 << random.nextInt(bits));
    }

    /// Skewed noise, runs and repeats, whose mix changes now and then.
    private byte[] mixture(int size) {
        byte[] data = new byte[size];
        for (int at = 0; at < size; ) {
            int alphabet = upToAPowerOfTwo(10);
            int longest = random.nextInt(2, 18);
            int[] distances = {upToAPowerOfTwo(5), upToAPowerOfTwo(10), upToAPowerOfTwo(19), 1};
            for (int part = Math.min(size, at + upToAPowerOfTwo(20)); at < part; ) {
                distances[3] = upToAPowerOfTwo(19);
                int distance = distances[random.nextInt(4)];
                boolean repeats = distance <= at && random.nextBoolean();
                for (int end = Math.min(size, at + upToAPowerOfTwo(longest)); at < end; at++) {
                    data[at] = repeats ? data[at - distance] : (byte) random.nextInt(1 + random.nextInt(alphabet));
                }
            }
        }
        return data;
    }

    /// Null if the frame is declined. The bytes on both sides of the output must stay as they are.
    private byte[] decoded(byte[] frame, int capacity, int wanted) {
        MemorySegment room = arena.allocate(capacity + 2L * GUARD);
        long length = CodecKernels.decodeZstd(offHeap(frame), room.asSlice(GUARD, capacity), wanted);
        MemorySegment zeros = MemorySegment.ofArray(new byte[GUARD]);
        assertThat(room.asSlice(0, GUARD).mismatch(zeros)).isEqualTo(-1);
        assertThat(room.asSlice(GUARD + capacity).mismatch(zeros)).isEqualTo(-1);
        return length < 0 ? null : room.asSlice(GUARD, length).toArray(Layouts.BYTE);
    }

    private void needDecoder() {
        assumeTrue(decoded(Zstd.compress(new byte[1]), 1, 1) != null, "no decoder for this processor");
    }

    @Test
    void framesOfEveryLevelAreDecodedWholeOrUpToABlock() {
        needDecoder();
        for (int round = 0; round < 200; round++) {
            byte[] data = mixture(round % 4 == 0 ? random.nextInt(5 * BLOCK) : upToAPowerOfTwo(16));
            byte[] frame = Zstd.compress(data, random.nextInt(-3, data.length < BLOCK ? 20 : 8));
            int wanted = random.nextInt(data.length) + 1;

            byte[] start = decoded(frame, data.length, wanted);

            assertThat(Arrays.mismatch(decoded(frame, data.length, data.length), data))
                    .isEqualTo(-1);
            assertThat(start.length).isBetween(wanted, wanted + BLOCK);
            assertThat(Arrays.mismatch(start, Arrays.copyOf(data, start.length)))
                    .isEqualTo(-1);
            assertThat(decoded(frame, data.length - 1, data.length - 1)).isNull();
        }
    }

    @Test
    void aStreamWithoutASizeIsDecodedButNeverCutShort() throws IOException {
        needDecoder();
        byte[] data = mixture(3 * BLOCK);
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (ZstdOutputStream out = new ZstdOutputStream(frame)) {
            for (int at = 0, length; at < data.length; at += length) {
                length = Math.min(data.length - at, upToAPowerOfTwo(16));
                out.write(data, at, length);
                out.flush();
            }
        }

        assertThat(Arrays.mismatch(decoded(frame.toByteArray(), 4 * BLOCK, 4 * BLOCK), data))
                .isEqualTo(-1);
        assertThat(decoded(frame.toByteArray(), data.length, 10)).isNull();
    }

    @Test
    void checksumsAndFurtherFramesAreLeftToLibzstd() {
        byte[] data = mixture(5000);
        byte[] frame = Zstd.compress(data);
        byte[] twice = Arrays.copyOf(frame, 2 * frame.length);
        System.arraycopy(frame, 0, twice, frame.length, frame.length);

        assertThat(decoded(twice, 10_000, 10_000)).isNull();
        try (ZstdCompressCtx summing = new ZstdCompressCtx()) {
            assertThat(decoded(summing.setChecksum(true).compress(data), 5000, 5000))
                    .isNull();
        }
    }

    @Test
    void damageIsAcceptedOnlyWhereLibzstdGivesTheSameBytes() {
        needDecoder();
        int declined = 0;
        for (int round = 0; round < 60; round++) {
            byte[] data = mixture(random.nextInt(1, 4000));
            byte[] whole = Zstd.compress(data, random.nextInt(1, 20));
            for (int turn = 0; turn < 100; turn++) {
                byte[] frame = whole.clone();
                frame[random.nextInt(frame.length)] ^= (byte) (1 << random.nextInt(8));
                byte[] ours = decoded(frame, data.length, data.length);
                if (ours == null) {
                    declined++;
                } else {
                    assertThat(Arrays.mismatch(ours, Zstd.decompress(frame, data.length)))
                            .isEqualTo(-1);
                }
            }
        }
        assertThat(declined).isPositive();
    }

    private byte[] encoded(Codec codec, byte[] data) {
        MemorySegment out = arena.allocate(codec.maxEncodedSize(data.length));
        return out.asSlice(0, codec.encode(offHeap(data), out)).toArray(Layouts.BYTE);
    }

    @Test
    void sparingNoiseTheSearchCostsNoRoom() {
        int spared = 0;
        for (int round = 0; round < 60; round++) {
            byte[] data = new byte[random.nextInt(16 << 10, 2 * BLOCK)];
            double spread = upToAPowerOfTwo(7);
            int repeatEvery = 20 * upToAPowerOfTwo(12);
            for (int at = 0; at < data.length; at++) {
                data[at] =
                        at > 5000 && at % repeatEvery < 12 ? data[at - 4999] : (byte) (spread * random.nextGaussian());
            }
            spared += CodecKernels.isNoise(offHeap(data), true) ? 1 : 0;

            byte[] frame = encoded(ZstdCodec.of(9), data);

            assertThat(Arrays.mismatch(Zstd.decompress(frame, data.length), data))
                    .isEqualTo(-1);
            assertThat(frame.length).isLessThanOrEqualTo(Zstd.compress(data, 9).length * 102 / 100);
        }
        assertThat(spared).isBetween(1, 59);
    }

    /// Noisy numbers, in which now and then a word or a long run comes again, from near or far.
    @Test
    void sparingLargeNoiseTheDefaultSearchCostsLittleRoom() {
        int spared = 0;
        for (int round = 0; round < 40; round++) {
            byte[] data = new byte[2 * random.nextInt(BLOCK + 1, 5 * BLOCK)];
            double spread = 30 + upToAPowerOfTwo(12);
            int length = 2 + upToAPowerOfTwo(14);
            int every = length * (1 + upToAPowerOfTwo(10));
            int distance = random.nextInt(1, data.length / 4);
            for (int i = 0; 2 * i < data.length; i++) {
                boolean repeats = i >= distance && i % every < length;
                int value = (int) (spread * random.nextGaussian());
                data[2 * i] = repeats ? data[2 * (i - distance)] : (byte) value;
                data[2 * i + 1] = repeats ? data[2 * (i - distance) + 1] : (byte) (value >> 8);
            }
            spared += CodecKernels.isNoise(offHeap(data), false) ? 1 : 0;

            byte[] frame = encoded(ZstdCodec.of(3), data);

            assertThat(Arrays.mismatch(Zstd.decompress(frame, data.length), data))
                    .isEqualTo(-1);
            assertThat(frame.length)
                    .as(
                            "%d bytes, spread %s, %d of every %d from %d back",
                            data.length, spread, length, every, distance)
                    .isLessThanOrEqualTo(Zstd.compress(data, 3).length * 103 / 100);
        }
        assertThat(spared).isBetween(1, 39);
    }

    /// Rows of cells whose borders drift.
    private byte[] labels(int size, int count) {
        byte[] data = new byte[count * size];
        double width = random.nextDouble(40.0 / size + 2, 200);
        int row = random.nextInt(50, 500);
        long scale = random.nextLong() | 1;
        for (int i = 0; i < count; i++) {
            long label = scale * (long) ((i % row + 30 * Math.cos(Math.floorDiv(i, row) / 13.0)) / width + 40);
            for (int place = 0; place < size; place++) {
                data[i * size + place] = (byte) (label >> 8 * place);
            }
        }
        return data;
    }

    @Test
    void labelsAreDeflatedAsSmallAsByZlibAndReadByIt() throws IOException {
        int taken = 0;
        for (int round = 0; round < 40; round++) {
            int size = 1 << round % 4;
            byte[] data = labels(size, round == 3 ? 1 << 20 : random.nextInt(20_000, 100_000));
            boolean gzip = random.nextBoolean();
            CodecSpec spec = CodecSpec.of(gzip ? "gzip" : "numcodecs.zlib").with("level", 5);
            Codec codec = ((NumberAware) Codecs.create(spec, DataType.UINT8, 3)).forNumbers(size);
            taken += CodecKernels.deflateRuns(offHeap(data), arena.allocate(data.length), size) > 0 ? 1 : 0;

            byte[] stream = encoded(codec, data);

            InputStream stored = new ByteArrayInputStream(stream);
            try (InputStream in = gzip ? new GZIPInputStream(stored) : new InflaterInputStream(stored);
                    Deflater zlib = new Deflater(5)) {
                assertThat(Arrays.mismatch(in.readAllBytes(), data)).isEqualTo(-1);
                zlib.setInput(data);
                zlib.finish();
                assertThat(stream.length - (gzip ? 12 : 0))
                        .isLessThanOrEqualTo(zlib.deflate(new byte[data.length]) * 103 / 100);
            }
        }
        assertThat(taken).isGreaterThan(30);
    }
}
