package io.zarrjet.openpmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.Counters;
import io.zarrjet.openpmd.convert.SeriesProvider;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionTest {
    @TempDir
    Path folder;

    static ZarrGroup copy(Path source, Path target, CopyOptions options) {
        try (ZarrCopy copy = ZarrCopy.open(
                source.toString(),
                target.toString(),
                options.withStore(StoreOptions.defaults().withSync(false)))) {
            copy.run();
        }
        return Zarr.openGroup(target);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aSeriesOfFilesBecomesOneHierarchyThatReadsAlike(int format) throws IOException {
        for (long number : new long[] {3, 20}) {
            SmallSeries.json(folder.resolve("data_" + number + ".json"), number);
            Files.writeString(
                    folder.resolve("data_" + number + ".json"),
                    Files.readString(folder.resolve("data_" + number + ".json")).replace("[4, 5]]", "[4, 5, 6]]"));
        }
        ZarrGroup root = copy(
                folder.resolve("data_%T.json"),
                folder.resolve("out.zarr"),
                CopyOptions.defaults().withZarrFormat(format));
        assertThat(root.attributes()).containsEntry("iterationEncoding", "groupBased");
        assertThat(root.array("data/3/meshes/E/x").fillValue().getDouble()).isNaN();
        assertThat(root.array("data/3/meshes/B/r").dimensionNames()).containsExactly("mode", "r", "z");
        try (Series series = Series.open(folder.resolve("out.zarr").toString())) {
            assertThat(series.times()).containsExactly(1.5, 10);
            Iteration last = series.iteration(20);
            assertThat(last.field("E/x").shape()).containsExactly(2, 3);
            assertThat(series.counts()).isEqualTo(new ReadCounts(0, 0));
            assertThat(last.field("E/x").read().toDoubleArray())
                    .containsExactly(10, Double.NaN, 30, Double.NaN, 50, 60);
            assertThat(series.counts().blocks()).isEqualTo(1);
            assertThat(last.field("E/y").read().get(0, 0)).isEqualTo(7.0);
            assertThat(last.species("e")
                            .read(List.of("x"), Range.above("x", 11))
                            .column("x")
                            .toDoubleArray())
                    .containsExactly(12, 14);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.zip", "run.OZX", "runs.zip/first"})
    void aSeriesOpensFromAZipUnderEveryNameThatAnArrayDoes(String name) {
        copy(SmallSeries.hdf5(folder.resolve("one.h5"), 3), folder.resolve(name), CopyOptions.defaults())
                .close();
        try (Series series = Series.open(folder.resolve(name).toString())) {
            Particles particles = series.iteration(0).species("e").read(List.of("w"));
            assertThat(particles.column("w").toDoubleArray()).containsExactly(0, 2, 4);
        }
    }

    @Test
    void theIterationsAreCopiedAlsoIfTheFirstFileHasNone() throws IOException {
        Path run = Files.createDirectory(folder.resolve("run"));
        Files.writeString(run.resolve("a.json"), "{\"attributes\": {\"openPMD\": \"1.1.0\"}}");
        SmallSeries.hdf5(run.resolve("later.h5"), 3);
        ZarrGroup root = copy(run, folder.resolve("out.zarr"), CopyOptions.defaults());
        assertThat(root.array("data/0/particles/e/weighting").read().toIntArray())
                .containsExactly(0, 2, 4);
    }

    @Test
    void whatWasNeverWrittenStaysNaNInAnyArray() throws IOException {
        Path file = Files.writeString(folder.resolve("template.json"), """
                {"attributes": {"openPMD": "1.1.0", "meshesPath": "meshes/"},
                 "data": {"0": {"meshes": {"rho": {"extent": [2], "datatype": "FLOAT"}}}}}
                """);
        try (Series series = Series.open(file.toString())) {
            RecordComponent rho = series.iteration(0).mesh("rho").component("");
            ZarrArray array = Zarr.newArrayLike(rho).create(Store.memory());
            array.write(rho);
            assertThat(array.read().toFloatArray()).containsExactly(Float.NaN, Float.NaN);
            assertThat(array.counters().storeWrites()).isZero();
            ZarrArray zeros = Zarr.newArray(rho.dataType(), 2).create(Store.memory());
            zeros.write(rho);
            assertThat(zeros.read().toFloatArray()).containsExactly(Float.NaN, Float.NaN);
        }
    }

    @Test
    void whatIsNeitherHdf5NorASeriesIsLeftToOthers() throws IOException {
        Path text = Files.writeString(folder.resolve("notes.txt"), "hello");
        for (Path path : List.of(text, folder, folder.resolve("absent"))) {
            assertThat(new SeriesProvider().open(path.toString(), StoreOptions.defaults()))
                    .isNull();
        }
        Path classic = Files.writeString(folder.resolve("old.nc"), "CDF\1 and so on");
        assertThatThrownBy(() -> copy(classic, folder.resolve("out.zarr"), CopyOptions.defaults()))
                .hasMessageContaining("the netCDF file is truncated");
    }

    @Test
    void aFolderIsLeftToOtherFormatsUnlessAFileInItIsOpenPmd() throws IOException {
        Files.writeString(folder.resolve("a.json"), "{\"exposure\": 20}");
        Files.writeString(folder.resolve("b.json"), "[1, 2]");
        SeriesProvider provider = new SeriesProvider();
        assertThat(provider.open(folder.toString(), StoreOptions.defaults())).isNull();

        SmallSeries.hdf5(folder.resolve("later.h5"), 3);
        assertThatThrownBy(() -> provider.open(folder.toString(), StoreOptions.defaults()))
                .hasMessageContaining("a.json: is no openPMD series");
    }

    @Test
    void aWalkFindsTheCountersOfAnHdf5Record() {
        Path file = SmallSeries.hdf5(folder.resolve("one.h5"), 3);
        Counters counters = Counters.create();
        ZarrOptions options = ZarrOptions.readOnly().withCounters(counters);
        try (OpenedSource source = Sources.open(file + "/data/0/particles/e/weighting", options)) {
            assertThat(source.array().inputSources())
                    .singleElement()
                    .isInstanceOfSatisfying(
                            ZarrArray.class,
                            array -> assertThat(array.options().counters()).isSameAs(counters));
        }
    }
}
