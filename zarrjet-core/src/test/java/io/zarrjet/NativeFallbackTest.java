package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.airlift.compress.v3.MalformedInputException;
import io.zarrjet.io.memory.Platform;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each test writes and reads in a JVM of its own, and reads the result back here, where the C libraries work.
class NativeFallbackTest {
    private static final List<String> COMPRESSORS = List.of("zstd", "gzip", "lz4", "blosc:lz4", "blosc:snappy", "none");
    private static final long[] SHAPE = {3, 700, 600};

    @TempDir
    Path folder;

    @Test
    void deniedAccessGivesOneWarningThatNamesTheFlag() throws Exception {
        assertThat(warningsWith("--illegal-native-access=deny"))
                .singleElement()
                .asString()
                .contains("--enable-native-access=ALL-UNNAMED");
    }

    @Test
    void librariesThatCannotBeUnpackedGiveOneWarningThatNamesTheFolder() throws Exception {
        Path closed = Files.createDirectory(folder.resolve("temporary"));
        assertThat(warningsWith(
                        "--enable-native-access=ALL-UNNAMED", "-Djava.io.tmpdir=" + closed, "-Dremove.tmpdir=true"))
                .singleElement()
                .asString()
                .contains("does not load", "-Djava.io.tmpdir");
    }

    @Test
    void aLibraryThatNeedsANewerSystemGivesOneWarningThatSaysSo() throws Exception {
        assumeTrue(Platform.isLinux(), "only Linux has versions of symbols");
        String resource = "/aircompressor/linux-" + System.getProperty("os.arch") + "/libzstd.so";
        Path natives = Files.createDirectory(folder.resolve("natives"));
        try (InputStream in = MalformedInputException.class.getResourceAsStream(resource)) {
            String library = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            Files.writeString(
                    natives.resolve("libzstd.so"),
                    library.replace("GLIBC_2.", "GLIBC_9."),
                    StandardCharsets.ISO_8859_1);
        }
        assertThat(warningsWith("--enable-native-access=ALL-UNNAMED", "-Dzarrjet.natives=" + natives))
                .singleElement()
                .asString()
                .contains("libzstd", "GLIBC_9.", "glibc 2.34 or later")
                .doesNotContain("tmpdir");
    }

    @Test
    void otherSystemsFallBackWithoutAWarningThatNobodyCouldActOn() throws Exception {
        assertThat(warningsWith("--enable-native-access=ALL-UNNAMED", "-Dpretend.os=Plan 9"))
                .isEmpty();
    }

    @Test
    void threadsThatFillOneJavaArrayLoseNothingWhereTheJvmChecksNativeCalls() throws Exception {
        assertThat(warningsWith("--enable-native-access=ALL-UNNAMED", "-Xcheck:jni", "-XX:ActiveProcessorCount=4"))
                .noneMatch(line -> line.contains("Zarrjet"));
    }

    private List<String> warningsWith(String... flags) throws Exception {
        List<String> all = new ArrayList<>(List.of(flags));
        // The JDK has a notice of its own for the Java codecs' use of Unsafe.
        all.addAll(List.of("--sun-misc-unsafe-memory-access=allow", "-Duser.language=en"));
        Process java = ChildJvm.running(all, RoundTrip.class)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(java.waitFor()).as(printed).isZero();
        for (int i = 0; i < COMPRESSORS.size(); i++) {
            assertThat(Zarr.openArray(folder.resolve(i + ".zarr")).read().toIntArray())
                    .isEqualTo(RoundTrip.values());
        }
        return printed.lines().filter(line -> line.contains("WARNING")).toList();
    }

    static final class RoundTrip {
        static int[] values() {
            int[] values = new int[3 * 700 * 600];
            Arrays.setAll(values, i -> i / 7 + 1);
            return values;
        }

        public static void main(String[] args) throws IOException {
            if (Boolean.getBoolean("remove.tmpdir")) {
                Files.delete(Path.of(System.getProperty("java.io.tmpdir")));
            }
            if (System.getProperty("pretend.os") != null) {
                // zstd-jni has libraries for many more systems, so it keeps the real one.
                com.github.luben.zstd.util.Native.load();
                System.setProperty("os.name", System.getProperty("pretend.os"));
            }
            for (int i = 0; i < COMPRESSORS.size(); i++) {
                ZarrArray array = Zarr.newArray(DataType.INT32, SHAPE)
                        .chunks(2, 256, 200)
                        .shards(2, 512, 600)
                        .compressor(Compressor.parse(COMPRESSORS.get(i)))
                        .options(ZarrOptions.readWrite().withSync(false))
                        .create(i + ".zarr");
                array.write(NdArray.of(values(), SHAPE));
                try (Arena arena = Arena.ofConfined();
                        NdArray read = array.read()) {
                    MemorySegment confined = arena.allocate(read.segment().byteSize(), 8);
                    array.readInto(Selection.all(), confined);
                    MemorySegment onHeap = MemorySegment.ofArray(new int[(int) read.size()]);
                    array.readInto(Selection.all(), onHeap);
                    if (!Arrays.equals(read.toIntArray(), values())
                            || confined.mismatch(read.segment()) >= 0
                            || onHeap.mismatch(read.segment()) >= 0) {
                        throw new AssertionError(COMPRESSORS.get(i) + " gives back other values");
                    }
                }
            }
        }
    }
}
