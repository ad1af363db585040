package io.zarrjet.codec.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.ZstdInputStream;
import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import io.zarrjet.Zarr;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.compress.ZstdCodec;
import io.zarrjet.codec.contract.NumberAware;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.zip.Deflater;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// zstd from our own encoder.
class ZstdNumbersTest {
    private static final int BLOCK = 128 << 10;
    private static final int WINDOW = 2 << 20;
    private static final Codec PLAIN = Codecs.create(CodecSpec.of("zstd"), DataType.UINT16, 3);
    private static final Codec TUNED = tuned(2);
    private static final CodecSpec LITTLE = CodecSpec.of("bytes").with("endian", "little");

    private final Random random = new Random(1);

    @BeforeAll
    static void needKernels() {
        Downcall.link();
        assumeTrue(Kernels.areReady() || System.getenv("ZARRJET_KERNELS") != null, "built without a C compiler");
        assumeTrue(ZstdCodec.inBlosc() != null, "the encoder is for x86-64 with AVX2");
    }

    private static Codec tuned(int size) {
        return ((NumberAware) PLAIN).forNumbers(size);
    }

    private static int checkedSize(byte[] data) throws IOException {
        return checkedSize(TUNED, data);
    }

    /// Has two other decoders read the frame. The streaming one keeps no more than the window.
    private static int checkedSize(Codec codec, byte[] data) throws IOException {
        byte[] frame = Sample.encode(codec, data);
        try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(frame))) {
            assertThat(Arrays.mismatch(in.readAllBytes(), data)).isEqualTo(-1);
        }
        byte[] decoded = new byte[data.length];
        new ZstdJavaDecompressor().decompress(frame, 0, frame.length, decoded, 0, decoded.length);
        assertThat(Arrays.mismatch(decoded, data)).isEqualTo(-1);
        return frame.length;
    }

    private static byte[] numbers(int size, IntUnaryOperator value) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * BLOCK).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; bytes.hasRemaining(); i++) {
            bytes = size == 2 ? bytes.putShort((short) value.applyAsInt(i)) : bytes.putInt(value.applyAsInt(i));
        }
        return bytes.array();
    }

    private static byte[] longs(IntToLongFunction value) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * BLOCK).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; bytes.hasRemaining(); i++) {
            bytes.putLong(value.applyAsLong(i));
        }
        return bytes.array();
    }

    private static long widened(double value) {
        return Double.doubleToLongBits((float) value);
    }

    private static boolean isOurs(int size, byte[] data) {
        return !Arrays.equals(Sample.encode(tuned(size), data), Sample.encode(PLAIN, data));
    }

    private static int label(int i) {
        double across = (i & 63) + 9 * Math.cos((i >> 6 & 63) / 13.0) + (i >> 12) / 3.0;
        return 977 * (int) (across / 17);
    }

    private static int ramp(int i) {
        return (i & 63) + (i >> 6 & 63) * (i >> 6 & 63) / 8 + 1021 * (i >> 12);
    }

    private int upToAPowerOfTwo(int bits) {
        return 1 + random.nextInt(1 << random.nextInt(bits));
    }

    @Test
    void anyMixOfNoiseRunsAndRepeatsComesBack() throws IOException {
        for (int round = 0; round < 100; round++) {
            byte[] data = new byte[(2 + round % 3) * BLOCK + random.nextInt(-3, 30)];
            int alphabet = upToAPowerOfTwo(9);
            int longest = random.nextInt(2, 20);
            for (int at = 0; at < data.length; ) {
                int distance = upToAPowerOfTwo(19);
                boolean repeats = distance <= at && random.nextInt(4) > 0;
                for (int end = Math.min(data.length, at + upToAPowerOfTwo(longest)); at < end; at++) {
                    data[at] = repeats ? data[at - distance] : (byte) random.nextInt(alphabet);
                }
            }
            checkedSize(withVariedSample(data));
        }
    }

    /// Puts noise where `are_varied` looks, so that our encoder takes any data.
    private byte[] withVariedSample(byte[] data) {
        for (long run = 0, part = data.length / 2 / 64; run < 64; run++) {
            int start = (int) (2 * (run * part + (run * 0x9e3779b97f4a7c15L >>> 32) % (part - 8)));
            for (int at = start; at < start + 16; at++) {
                data[at] = (byte) random.nextInt();
            }
        }
        return data;
    }

    @Test
    void matchesReachBackAsFarAsTheWindowAndNoFurther() throws IOException {
        byte[] noise = new byte[10_000];
        random.nextBytes(noise);
        for (int distance : new int[] {WINDOW, WINDOW + 2}) {
            byte[] data = new byte[distance + 2 * BLOCK];
            System.arraycopy(noise, 0, data, 0, noise.length);
            withVariedSample(data);
            System.arraycopy(data, 0, data, distance, noise.length);
            assertThat(checkedSize(data) / noise.length).isEqualTo(distance == WINDOW ? 1 : 2);
        }
    }

    @Test
    void commonArraysComeOutAboutAsSmallAsWithLibzstdsOwnSearch() throws IOException {
        for (byte[] data : List.of(
                numbers(2, i -> (int) (300 + 100 * Math.sin(i / 40.0) + 9 * random.nextGaussian())),
                numbers(2, i -> random.nextInt(20) == 0 ? random.nextInt(4000) : 0),
                numbers(2, ZstdNumbersTest::label),
                numbers(4, ZstdNumbersTest::label),
                numbers(4, _ -> (int) (3 * random.nextExponential())),
                numbers(4, i -> Float.floatToIntBits((float) (280 + Math.sin(i / 90.0) + random.nextGaussian()))))) {
            assertThat(checkedSize(data)).isLessThanOrEqualTo(Sample.encode(PLAIN, data).length * 103 / 100);
        }
    }

    @Test
    void aCamerasNoiseComesBackAndTakesLittleMoreRoomAtMost() throws IOException {
        for (int round = 0; round < 30; round++) {
            double spread = random.nextDouble(1, 7);
            int brightFrom = random.nextInt(470, 520);
            int blankEvery = 5000 + upToAPowerOfTwo(19);
            byte[] whole = numbers(
                    2,
                    i -> i % blankEvery < 300
                            ? 0
                            : (int) (100 + random.nextGaussian() * (i % 500 > brightFrom ? 60 : spread)));
            byte[] data = Arrays.copyOf(whole, 3 * BLOCK + random.nextInt(-60, 60));

            assertThat(isOurs(2, data)).isTrue();
            assertThat(checkedSize(data)).isLessThanOrEqualTo(Sample.encode(PLAIN, data).length * 103 / 100);
        }
    }

    @Test
    void wideNumbersWithSteadyBytesComeBackAndTakeLessRoom() throws IOException {
        for (byte[] whole : List.of(
                longs(i -> widened(280 + Math.sin(i / 90.0) + random.nextGaussian())),
                longs(_ -> random.nextInt(1 << 24)),
                longs(i -> i % 1000 < 9 ? 0 : i % 777 == 0 ? random.nextLong() : widened(1 + random.nextDouble())))) {
            byte[] data = Arrays.copyOf(whole, 7 * BLOCK + random.nextInt(-60, 60));

            assertThat(isOurs(8, data)).isTrue();
            assertThat(checkedSize(tuned(8), data)).isLessThan(Sample.encode(PLAIN, data).length);
        }
    }

    @Test
    void whatLibzstdStoresSmallerIsLeftToIt() {
        long[] row = random.longs(20_000, 0, 1 << 24).toArray();
        assertThat(isOurs(2, numbers(2, ZstdNumbersTest::label))).isFalse();
        assertThat(isOurs(2, numbers(2, _ -> (int) (100 + 22 * random.nextGaussian()))))
                .isFalse();
        assertThat(isOurs(2, numbers(2, _ -> (int) Math.round(2 * random.nextGaussian()))))
                .isFalse();
        assertThat(isOurs(2, numbers(2, i -> (int) (100 * Math.sin((i & 127) / 30.0) + 90 * Math.sin(i / 4000.0)))))
                .isFalse();
        assertThat(isOurs(8, longs(i -> widened(280 + 9 * Math.sin(i / 80.0))))).isFalse();
        assertThat(isOurs(8, longs(i -> row[i % row.length]))).isFalse();
        assertThat(isOurs(8, longs(_ -> row[random.nextInt(500)]))).isFalse();
    }

    @Test
    void deflateStoresNoMoreThanZlibAtTheSameLevel() {
        for (byte[] data :
                List.of(numbers(2, ZstdNumbersTest::label), numbers(4, ZstdNumbersTest::label), numbers(4, i -> i))) {
            for (int level : new int[] {5, 6, 7}) {
                try (Deflater zlib = new Deflater(level)) {
                    zlib.setInput(data);
                    zlib.finish();
                    Codec ours = Codecs.create(CodecSpec.of("numcodecs.zlib").with("level", level), DataType.UINT16, 3);
                    assertThat(Sample.encode(ours, data).length)
                            .as("level %d", level)
                            .isLessThanOrEqualTo(zlib.deflate(new byte[data.length]) * 103 / 100);
                }
            }
        }
    }

    @Test
    void noisyBytesAreNoLargerThanZlibsAtTheLowestLevel() {
        byte[] data = new byte[BLOCK];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) (128 + 50 * Math.sin(i / 15.0) + 6 * random.nextGaussian());
        }
        Codec ours = Codecs.create(CodecSpec.of("numcodecs.zlib").with("level", 1), DataType.UINT8, 3);
        try (Deflater zlib = new Deflater(1)) {
            zlib.setInput(data);
            zlib.finish();
            assertThat(Sample.encode(((NumberAware) ours).forNumbers(1), data).length)
                    .isLessThanOrEqualTo(zlib.deflate(new byte[2 * data.length]) * 101 / 100);
        }
    }

    /// libdeflate's own level 1 stores these twice as large as zlib's.
    @Test
    void consecutiveNumbersShrinkAtTheLowestLevelOfDeflate() {
        byte[] data = numbers(4, i -> i);
        Codec ours = Codecs.create(CodecSpec.of("numcodecs.zlib").with("level", 1), DataType.INT32, 3);
        assertThat(Sample.encode(ours, data).length).isLessThan(data.length * 36 / 100);
    }

    @Test
    void aFrameDoesNotDependOnThoseBeforeIt() {
        byte[] data = numbers(2, ZstdNumbersTest::ramp);
        byte[] plain = Sample.encode(PLAIN, data);
        byte[] tuned = Sample.encode(TUNED, data);
        Sample.encode(TUNED, numbers(2, i -> ramp(i + 5)));
        assertThat(Sample.encode(TUNED, data)).isEqualTo(tuned).isNotEqualTo(plain);
        assertThat(Sample.encode(PLAIN, data)).isEqualTo(plain);
    }

    @Test
    void onlyLittleEndianNumbersAreSearchedThatWay() {
        for (DataType type : List.of(DataType.UINT16, DataType.INT32, DataType.FLOAT32)) {
            assertCompressedBy(TUNED, type, LITTLE);
        }
        for (DataType type : List.of(DataType.UINT8, DataType.INT64, DataType.fixedBytes(2))) {
            assertCompressedBy(PLAIN, type, LITTLE);
        }
        assertCompressedBy(PLAIN, DataType.UINT16, CodecSpec.of("bytes").with("endian", "big"));
        assertCompressedBy(PLAIN, DataType.UINT16, LITTLE, CodecSpec.of("numcodecs.shuffle"));
    }

    private static void assertCompressedBy(Codec expected, DataType type, CodecSpec... before) {
        List<CodecSpec> chain = new ArrayList<>(List.of(before));
        byte[] input = stored(type, chain);
        chain.add(CodecSpec.of("zstd"));
        assertThat(stored(type, chain)).as("%s in %s", type, chain).isEqualTo(Sample.encode(expected, input));
    }

    private static byte[] stored(DataType type, List<CodecSpec> chain) {
        Store store = Store.memory();
        try (NdArray values = NdArray.allocate(type, 4 * BLOCK / type.itemSize())) {
            values.segment().copyFrom(MemorySegment.ofArray(numbers(2, ZstdNumbersTest::ramp)));
            Zarr.newArrayLike(values)
                    .chunks(values.shape())
                    .codecs(chain)
                    .create(store)
                    .write(values);
        }
        try (Snapshot chunk = store.open("c/0", ByteRange.ALL)) {
            return chunk.toByteArray();
        }
    }
}
