package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What a process loads on its way to the first bytes. It needs the classes as Maven leaves them: see
/// `scripts/CompileLambdas.java`.
class FirstCallTest {
    public static void main(String[] arguments) {
        ZarrArray array = Zarr.openArray(arguments[0], ZarrOptions.readWrite());
        array.write(":", array.read(":"));
    }

    @Test
    void readingAndWritingMakeNoClassForALambda(@TempDir Path folder) throws Exception {
        Zarr.newArray(DataType.INT32, 600, 600)
                .chunks(200, 200)
                .create(folder.toString())
                .write(":", NdArray.scalar(DataType.INT32, 1));
        Process child = ChildJvm.running(
                        List.of(ChildJvm.NATIVE_ACCESS, "-verbose:class"), FirstCallTest.class, folder.toString())
                .start();
        List<String> loaded = child.inputReader()
                .lines()
                .filter(line -> line.contains(" io.zarrjet."))
                .toList();
        assertThat(child.waitFor()).isZero();
        assertThat(loaded)
                .anyMatch(line -> line.contains("SyncedWrite$Lambda0 "))
                .noneMatch(line -> line.contains("$$Lambda"));
    }
}
