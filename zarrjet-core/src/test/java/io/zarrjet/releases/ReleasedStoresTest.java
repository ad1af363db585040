package io.zarrjet.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// What a release stored opens in every later one. Each test works on a copy of what [ReleaseSamples] once wrote.
@ParameterizedClass
@ValueSource(strings = {"0.1", "0.2"})
class ReleasedStoresTest {
    @Parameter
    String release;

    @TempDir
    Path folder;

    @BeforeEach
    void copySamples() throws IOException {
        SampleFolders.copy(release, folder);
    }

    @Test
    void everyArrayHasTheValuesThatWereWritten() throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve("expected.tsv"));
        assertThat(lines).hasSizeGreaterThanOrEqualTo(10);
        for (String line : lines) {
            String[] cells = line.split("\t");
            try (ZarrNode root = Zarr.open(folder.resolve(cells[0]))) {
                NdArray values = (root instanceof ZarrGroup group ? group.array(cells[1]) : (ZarrArray) root).read();
                String text = values.dataType().equals(DataType.STRING)
                        ? Arrays.toString(values.toStringArray())
                        : Arrays.toString(values.toLongArray());
                assertThat(String.join("\t", cells[0], cells[1], Arrays.toString(values.shape()), text))
                        .isEqualTo(line);
            }
        }
    }

    @Test
    void consolidatedMetadataAloneDescribesAGroup() throws IOException {
        Files.delete(folder.resolve("consolidated-v2.zarr/north/depth/.zarray"));
        Files.delete(folder.resolve("consolidated-v3.zarr/north/depth/zarr.json"));
        for (String name : List.of("consolidated-v2.zarr", "consolidated-v3.zarr")) {
            ZarrGroup root = Zarr.openGroup(folder.resolve(name));
            assertThat(root.walk().keySet()).containsExactly("north", "north/depth", "places");
            assertThat(root.attributes()).isEqualTo(Map.of("title", "Survey", "serial", Long.MAX_VALUE));
            assertThat(root.array("north/depth").dimensionNames()).containsExactly("y", "x");
        }
    }

    @Test
    void shardsThatWereAppendedToCanBeCompacted() {
        for (String name : List.of("dead-bytes.zarr", "unfinished-append.zarr")) {
            ZarrArray array =
                    Zarr.openArray(folder.resolve(name), ZarrOptions.readWrite().withSync(false));
            int[] before = array.read().toIntArray();
            assertThat(array.compact()).as(name).isPositive();
            assertThat(array.compact()).as(name).isZero();
            assertThat(array.read().toIntArray()).isEqualTo(before);
        }
    }

    @Test
    void anUnfinishedCopyIsResumedWithoutRedoingItsFirstHalf() throws IOException {
        assertThat(resume("unfinished-copy.zarr", SampleCopy.IN_MEMORY))
                .isBetween(1L, SampleCopy.ROWS * SampleCopy.COLUMNS * 2L / 3);
    }

    @Test
    void anUnfinishedCopyIsResumedFromItsSpillAlone() throws IOException {
        assertThat(resume("unfinished-spill.zarr", SampleCopy.SPILLING)).isZero();
    }

    /// Only the first release gave a copy metadata that has since been corrected, so only its copies begin again.
    @Test
    void anUnfinishedCopyWhoseMetadataWouldNowDifferIsNeverCarriedOn() throws IOException {
        Path state = folder.resolve("unfinished-copy.zarr").resolve(Keys.COPY_STATE);
        Files.writeString(state, Files.readString(state).replaceFirst("(\"plan\": *\")", "$1f"));
        assertThatThrownBy(() -> resume("unfinished-copy.zarr", SampleCopy.SPILLING))
                .hasMessageContaining("the plan has changed");
        if (release.equals("0.1")) {
            assertThat(resume("unfinished-copy.zarr", SampleCopy.IN_MEMORY))
                    .isEqualTo(SampleCopy.ROWS * SampleCopy.COLUMNS);
        } else {
            assertThatThrownBy(() -> resume("unfinished-copy.zarr", SampleCopy.IN_MEMORY))
                    .hasMessageContaining("the plan has changed");
        }
    }

    /// Finishes a copy, checks the result, and gives the number of elements that it took from the source.
    private long resume(String name, CopyOptions options) throws IOException {
        Path destination = folder.resolve(name);
        assertThat(destination.resolve(Keys.COPY_STATE)).exists();
        SampleCopy source = new SampleCopy();
        try (Store store = Store.open(
                        destination.toString(), StoreOptions.defaults().withSync(false));
                ZarrCopy copy = source.open(store, options.withResume(true))) {
            copy.run();
        }
        long[] expected = new long[SampleCopy.ROWS * SampleCopy.COLUMNS];
        Arrays.setAll(expected, i -> SampleCopy.value(i / SampleCopy.COLUMNS, i % SampleCopy.COLUMNS));
        assertThat(Zarr.openArray(destination).read().toLongArray()).isEqualTo(expected);
        try (Stream<Path> left = Files.list(destination)) {
            assertThat(left.map(path -> path.getFileName().toString())).containsExactlyInAnyOrder("zarr.json", "c");
        }
        return source.pulled.get();
    }
}
