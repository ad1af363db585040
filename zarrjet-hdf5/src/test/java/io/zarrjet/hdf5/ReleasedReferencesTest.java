package io.zarrjet.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.dataset.Dataset;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.releases.SampleFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The references that a release wrote open in every later one.
///
/// netCDF4-python wrote two months with two days of rain each, the second in days since its own start. Release 0.2
/// joined them as `winter.json`, in which `FOLDER` stands for their absolute path.
class ReleasedReferencesTest {
    @Test
    void theyStillGiveTheJoinedValues(@TempDir Path folder) throws IOException {
        SampleFolders.copy("references-1", folder);
        Path references = folder.resolve("winter.json");
        Files.writeString(references, Files.readString(references).replace("FOLDER", folder.toString()));
        try (Dataset winter = Dataset.open(references.toString())) {
            assertThat(values(winter.variable("time").stored())).containsExactly(0, 1, 31, 32);
            assertThat(values(winter.variable("rain").stored())).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
            assertThat(winter.variable("rain").dimensionNames()).containsExactly("time", "station");
        }
    }

    private static double[] values(ArraySource source) {
        NdArray all = NdArray.allocate(source.dataType(), source.shape());
        source.readInto(Region.ofShape(source.shape()), all);
        return all.toDoubleArray();
    }
}
