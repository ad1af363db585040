package io.zarrjet.engine;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.testing.ChildJvm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Reads into a mapped file that has been cut short, in a JVM of its own: C code would crash that.
class MappedMemoryTest {
    private static final int EDGE = 512;

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFaultInAMappedFileIsThrown(@TempDir Path folder) throws Exception {
        Process process = ChildJvm.running(
                        List.of(ChildJvm.NATIVE_ACCESS, "-XX:-CreateCoredumpOnCrash"), MappedMemoryTest.class)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(process.inputReader().lines().filter(line -> !line.startsWith("Picked up ")))
                .hasSize(12)
                .containsOnly("thrown");
        assertThat(process.waitFor()).isZero();
    }

    public static void main(String[] args) throws IOException {
        for (Compressor compressor :
                new Compressor[] {Compressor.none(), Compressor.zstd(1), Compressor.blosc("lz4")}) {
            for (int width : new int[] {EDGE, EDGE / 2}) {
                ZarrArray array = Zarr.newArray(DataType.INT32, EDGE, EDGE)
                        .chunks(EDGE, width)
                        .compressor(compressor)
                        .options(ZarrOptions.readWrite().withSync(false))
                        .overwrite(true)
                        .create("array");
                array.write(NdArray.scalar(DataType.INT32, 7));
                try (Arena shared = Arena.ofShared();
                        Arena confined = Arena.ofConfined()) {
                    readIntoNothing(array, shared);
                    readIntoNothing(array, confined);
                }
            }
        }
    }

    private static void readIntoNothing(ZarrArray array, Arena arena) throws IOException {
        try (FileChannel file = FileChannel.open(Path.of("out"), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 4L * EDGE * EDGE, arena);
            file.truncate(0);
            array.readInto(Selection.all(), NdArray.wrap(DataType.INT32, mapped, EDGE, EDGE));
            System.out.println("read");
        } catch (InternalError e) {
            System.out.println("thrown");
        }
    }
}
