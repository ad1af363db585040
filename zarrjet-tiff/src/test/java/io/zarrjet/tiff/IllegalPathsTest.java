package io.zarrjet.tiff;

import static io.zarrjet.tiff.SmallTiff.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Windows allows no `*` or `?` in a path. Half a surrogate pair makes a location just as illegal on Linux.
class IllegalPathsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writePlanes() throws IOException {
        for (int z = 1; z <= 3; z++) {
            new SmallTiff(z).write(folder.resolve("z" + z + ".tif"));
        }
    }

    @Test
    void aPatternIsReadAndCopied() {
        String pattern = folder + "/z[12\ud800].tif";
        assertThat(read(pattern)).containsExactly(1, 2);

        Path copied = folder.resolve("stack.zarr");
        try (ZarrCopy copy = ZarrCopy.open(pattern, copied.toString(), CopyOptions.defaults())) {
            copy.run();
        }
        assertThat(Zarr.openArray(copied).read().toIntArray()).containsExactly(1, 2);
    }

    @Test
    void aMemberIsLookedForInItsFile() {
        assertThatThrownBy(() -> read(folder + "/z1.tif/a\ud800-b"))
                .isInstanceOf(NodeNotFoundException.class)
                .hasMessageContaining("z1.tif");
    }

    @Test
    void whatMeansNothingIsRefused() {
        assertThatThrownBy(() -> read(folder + "/t[12\ud800].tif")).hasMessageContaining("no file matches");
        assertThatThrownBy(() -> read(folder + "/a\ud800-b.zarr"))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("cannot be a file name here");
    }
}
