package io.zarrjet.hdf5.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.testing.Python;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class Hdf5LossesTest {
    @TempDir
    Path folder;

    private List<String> warnings(String path) {
        try (ZarrCopy copy = ZarrCopy.open(folder + "/" + path, folder + "/out.zarr", CopyOptions.defaults())) {
            return copy.warnings();
        }
    }

    @Test
    void aCopyNamesWhatItsTypesCannotHold() {
        Python.run("xarray", """
                import sys, h5py, numpy as np
                with h5py.File(sys.argv[1] + "/a.h5", "w") as file:
                    cloud = h5py.enum_dtype({"clear": 0, "cirrus": 1}, "u1")
                    file.create_dataset("day", (3,), cloud)
                    file.create_dataset("night", (3,), [("cloud", cloud), ("height", "f4")])
                    file["wide"] = np.ones(3, np.longdouble) / 3
                    file["plain/flags"] = np.array([True, False])
                    file["plain/values"] = np.ones(3)
                """, folder);
        assertThat(warnings("a.h5/plain")).isEmpty();
        assertThat(warnings("a.h5"))
                .filteredOn(warning -> warning.contains("not taken"))
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("digits of long doubles")
                                .endsWith("a.h5/wide"),
                        second -> assertThat(second)
                                .contains("names of enumerated")
                                .endsWith("a.h5/day and 1 more"));
    }
}
