package io.zarrjet.releases;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.join.DatasetAppend;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// An append to a dataset that a release began is finished by every later one. [DatasetAppendSample] wrote this.
class ReleasedAppendTest {
    private static final Path SAMPLE = Path.of("src/test/resources/releases/dataset-append-1");
    private static final String RECORD = "old.zarr/.zarrjet-copy.append.json";

    @TempDir
    Path folder;

    @Test
    void theSameCallFinishesIt() throws IOException {
        Path copy = folder.resolve("copy");
        SampleFolders.copy(SAMPLE, copy);
        try (OpenedSource source = Sources.open(copy.resolve("new.zarr").toString());
                ZarrGroup old = Zarr.openGroup(copy.resolve("old.zarr"), DatasetAppendSample.WRITE)) {
            assertThat(DatasetAppend.run(source, old, "time").start()).isEqualTo(3);
            assertThat(old.array("time").read().toLongArray()).containsExactly(0, 1, 2, 3, 4);
            assertThat(old.array("rain").read().toLongArray()).containsExactly(10, 11, 12, 13, 14);
        }
        assertThat(copy.resolve(RECORD)).doesNotExist();
    }

    @Test
    void theRecordThatIsWrittenTodayIsTheSame() {
        DatasetAppendSample.write(folder);
        assertThat(folder.resolve(RECORD)).hasSameTextualContentAs(SAMPLE.resolve(RECORD));
    }
}
