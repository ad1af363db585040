package io.zarrjet.codec.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.contract.Checksum;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// What every built-in codec promises, with the C libraries and without them.
class CodecContractTest {
    static List<Sample> lossless() {
        return Sample.lossless();
    }

    static List<Sample> all() {
        return Stream.concat(Sample.lossless().stream(), Sample.filters().stream())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("lossless")
    void givesBackEveryByteAndAlwaysEncodesAlike(Sample sample) {
        Codec codec = sample.codec();
        int size = sample.type().itemSize();
        byte[] noise = new byte[Math.min(sample.count(), 3000) * size];
        new Random(1).nextBytes(noise);
        for (byte[] data : List.of(sample.data(), noise, new byte[noise.length], new byte[size], new byte[0])) {
            byte[] encoded = Sample.encode(codec, data);
            assertThat(Sample.encode(sample.codec(), data)).isEqualTo(encoded);
            assertThat(Sample.decode(codec, encoded, data.length + data.length % 3))
                    .isEqualTo(data);
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void saysWhenTheOutputIsTooSmall(Sample sample) {
        byte[] data = shortened(sample).data();
        byte[] encoded = Sample.encode(sample.codec(), data);
        assertThat(Sample.decode(sample.codec(), encoded, data.length)).hasSize(data.length);
        assertThat(Sample.decode(sample.codec(), encoded, data.length - 1)).isNull();
        assertThat(Sample.decode(sample.codec(), encoded, 0)).isNull();
    }

    @ParameterizedTest
    @MethodSource("all")
    void damageGivesOnlyTheTypedError(Sample sample) {
        Codec codec = sample.codec();
        byte[] data = shortened(sample).data();
        byte[] encoded = Sample.encode(codec, data);
        Random random = new Random(2);
        for (int round = 0; round < 60; round++) {
            boolean cut = round % 4 == 0;
            byte[] damaged =
                    Arrays.copyOf(encoded, cut ? round == 0 ? 0 : random.nextInt(encoded.length) : encoded.length);
            if (!cut) {
                int reach = round % 2 == 0 ? damaged.length : Math.min(40, damaged.length);
                damaged[random.nextInt(reach)] ^= (byte) random.nextInt(1, 256);
            }
            byte[] decoded;
            try {
                decoded = Sample.decode(codec, damaged, data.length);
            } catch (CorruptDataException expected) {
                continue;
            }
            assertThat(codec).isNotInstanceOf(Checksum.class);
            if (cut && decoded != null) {
                assertThat(decoded.length).isLessThan(data.length);
            }
        }
    }

    private static Sample shortened(Sample sample) {
        return new Sample(sample.spec(), sample.type(), Math.min(sample.count(), 1000));
    }

    @Test
    void holdsWithoutNativeAccess(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        Process java = ChildJvm.running(List.of(ChildJvm.NO_NATIVE_ACCESS), WithoutNativeAccess.class)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(java.waitFor()).as(Files.readString(log)).isZero();
    }

    /// Calls the tests itself, since JUnit does not run in that JVM.
    @SuppressWarnings("JUnitMethodInvoked")
    static final class WithoutNativeAccess {
        public static void main(String[] args) throws IOException {
            CodecContractTest test = new CodecContractTest();
            for (Sample sample : Sample.lossless()) {
                if (Set.of("zstd", "gzip", "zlib", "lz4", "blosc")
                        .contains(sample.spec().name())) {
                    System.out.println(sample);
                    test.givesBackEveryByteAndAlwaysEncodesAlike(sample);
                    test.saysWhenTheOutputIsTooSmall(sample);
                    test.damageGivesOnlyTheTypedError(sample);
                }
            }
            CompressorsTest compressors = new CompressorsTest();
            compressors.gzipReadsSeveralMembersWithNamesAndPadding();
            compressors.gzipAndZlibReadEachOthersBytes();
            compressors.gzipVerifiesItsTrailer();
        }
    }
}
