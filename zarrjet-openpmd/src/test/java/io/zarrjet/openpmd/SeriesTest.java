package io.zarrjet.openpmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeriesTest {
    private static final double NAN = Double.NaN;

    @TempDir
    Path folder;

    private Series json() throws IOException {
        return Series.open(SmallSeries.json(folder.resolve("one.json"), 1).toString());
    }

    private Series hdf5() {
        return Series.open(SmallSeries.hdf5(folder.resolve("one.h5"), 700_001).toString());
    }

    @Test
    void aFolderOrPatternListsIterationsWithoutOpeningLaterFiles() throws IOException {
        for (long number : new long[] {8, 10, 200}) {
            SmallSeries.json(folder.resolve("run2_" + number + ".json"), number);
        }
        Files.writeString(folder.resolve("run2_300.json"), "{\"attributes\": {\"open");
        for (Path location : List.of(folder, folder.resolve("run2_%T.json"), folder.resolve("run2_%06T.%E"))) {
            try (Series series = Series.open(location.toString())) {
                assertThat(series.iterations()).containsExactly(8, 10, 200, 300);
                assertThat(series.iteration(200).time()).isEqualTo(100);
                assertThatThrownBy(() -> series.iteration(300))
                        .isInstanceOf(CorruptDataException.class)
                        .hasMessageContainingAll("run2_300.json", "truncated");
            }
        }
    }

    @Test
    void moreFilesThanMayBeOpenStayReadableAndAreFoundByTime() throws IOException {
        for (int number = 0; number < 50; number++) {
            SmallSeries.json(folder.resolve(number + ".json"), number);
        }
        try (Series series = Series.open(folder.toString())) {
            Field first = series.iteration(0).field("E/x");
            assertThat(Stream.of(-1e300, 1.25, 1.26, 1e300)
                            .map(time -> series.nearest(time).number()))
                    .containsExactly(0L, 2L, 3L, 49L);
            assertThat(first.read().toDoubleArray()).containsExactly(10, NAN, 30, NAN, 50, 60);
        }
    }

    @Test
    void twoSeriesInOneFolderAreRefused() throws IOException {
        SmallSeries.json(folder.resolve("a_1.json"), 1);
        SmallSeries.json(folder.resolve("b_1.json"), 1);
        assertThatThrownBy(() -> Series.open(folder.toString()))
                .hasMessageContainingAll("more than one series", "a_1.json", "b_1.json");
    }

    @Test
    void anUnknownNameListsThoseThatExist() throws IOException {
        try (Series series = json()) {
            Iteration step = series.iteration(1);
            assertThatThrownBy(() -> series.iteration(2))
                    .isInstanceOf(NodeNotFoundException.class)
                    .hasMessageEndingWith("no iteration 2; there are: 1");
            assertThatThrownBy(() -> step.field("rho")).hasMessageEndingWith("no field \"rho\"; there are: B, E, wave");
            assertThatThrownBy(() -> step.field("B")).hasMessageEndingWith("there are: B/r, B/t, B/x, B/y");
            assertThatThrownBy(() -> step.species("p")).hasMessageEndingWith("no species \"p\"; there are: e");
            assertThatThrownBy(() -> step.species("e").read(List.of("y")))
                    .hasMessageEndingWith("there are: id, short, ux, x");
            assertThatThrownBy(() -> step.field("E/x").slice("y", 0)).hasMessageEndingWith("there are: x, z");
            assertThatThrownBy(() -> step.field("B/r").mode(2)).hasMessageEndingWith("there are: 0, 1");
        }
    }

    @Test
    void inconsistentDataIsNamed() throws IOException {
        try (Series series = json()) {
            Iteration step = series.iteration(1);
            assertThatThrownBy(() -> step.field("E/z").read())
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContainingAll("E/z", "differ in length");
            assertThatThrownBy(() -> step.species("e").read(List.of("short"))).hasMessageContaining("has 4 particles");
            assertThatThrownBy(() -> step.species("e").read(List.of("ux"))).hasMessageContaining("has no \"mass\"");
        }
    }

    @Test
    void aSliceKeepsTheStaggeringOfItsOwnAxes() throws IOException {
        try (Series series = json()) {
            Field line = series.iteration(1).field("E/x").slice("x", 1);
            assertThat(line.axes().getFirst().coordinates()).containsExactly(1.5, 4.5, 7.5);
            assertThat(line.read().toDoubleArray()).containsExactly(NAN, 50, 60);
            assertThat(line.slice("z", 0).read().getDouble()).isEqualTo(50);
            assertThat(series.iteration(1).field("E/y").read().toDoubleArray())
                    .hasSize(6)
                    .containsOnly(7);
            assertThat(series.iteration(1).field("wave").read().get(1)).isEqualTo(new Complex(3, 4));
        }
    }

    @Test
    void anyPartOfAThetaModeFieldEqualsThatPartOfTheWhole() throws IOException {
        try (Series series = json()) {
            Field plane = series.iteration(1).field("B/x");
            // On the far side mode 1 changes its sign, and so does the direction of r.
            assertThat(plane.read().toDoubleArray()).containsExactly(4, 4, 4, 4, 6, 8, 10, 12);
            for (Field field :
                    List.of(plane.theta(1), plane.volume(), plane.mode(1).volume())) {
                NdArray whole = field.read();
                for (Region tile :
                        Region.ofShape(field.shape()).tiles(Arrays.copyOf(new long[] {3, 1, 1}, whole.rank()))) {
                    NdArray parts = NdArray.allocate(field.dataType(), field.shape());
                    field.readInto(tile, parts.view(tile));
                    assertThat(parts.view(tile).toDoubleArray())
                            .isEqualTo(whole.view(tile).toDoubleArray());
                }
            }
        }
    }

    @Test
    void rangesExcludeTheirBoundsAndNanAndIdentifiersStayExact() throws IOException {
        try (Series series = json()) {
            Species species = series.iteration(1).species("e");
            assertThat(species.read(List.of("x")).column("x").toDoubleArray()).containsExactly(11, 12, NAN, 14);
            assertThat(species.read(List.of("id"), Range.parse("x=:14"))
                            .column("id")
                            .toLongArray())
                    .containsExactly(-1, 1);
            assertThat(species.read(List.of("x"), Range.parse("x=11:12")).size())
                    .isZero();
        }
        for (String text : List.of("x", "x=1", "=1:2", "x=a:", "x=2:1", "x=NaN:")) {
            assertThatThrownBy(() -> Range.parse(text)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void shapesReadNothingAndASliceOnlyItsBytes() {
        try (Series series = hdf5()) {
            Field row = series.iteration(0).field("rho").slice("x", 0);
            assertThat(row.shape()).containsExactly(2000);
            assertThat(series.iteration(0).species("e").size()).isEqualTo(700_001);
            assertThat(series.counts()).isEqualTo(new ReadCounts(0, 0));
            assertThat(row.read().getDouble(7)).isEqualTo(2 * (50 * 2000 + 7));
            assertThat(series.counts()).isEqualTo(new ReadCounts(1, 8 * 2000));
        }
    }

    @Test
    void particlesAcrossManyBatchesAreReadOnceAndInOrder() {
        try (Series series = hdf5()) {
            Species species = series.iteration(0).species("e");
            try (Particles most = species.read(List.of("w", "x"), Range.above("x", 99))) {
                assertThat(most.column("x").toDoubleArray())
                        .isEqualTo(
                                IntStream.range(100, 700_001).asDoubleStream().toArray());
                assertThat(most.column("w").toDoubleArray())
                        .isEqualTo(IntStream.range(100, 700_001)
                                .mapToDouble(i -> 2.0 * i)
                                .toArray());
            }
            assertThat(series.counts().bytes()).isEqualTo(700_001 * (8 + 4));
        }
    }

    @Test
    void memoryThatIsConfinedToTheCallerCanBeFilled() {
        try (Series series = hdf5();
                Arena arena = Arena.ofConfined()) {
            NdArray out = NdArray.wrap(DataType.FLOAT64, arena.allocate(8 * 200_000), 100, 2000);
            series.iteration(0).field("rho").readInto(Region.ofShape(100, 2000), out);
            assertThat(out.toDoubleArray())
                    .isEqualTo(IntStream.range(0, 200_000)
                            .mapToDouble(i -> 2.0 * i)
                            .toArray());
        }
    }

    @Test
    void anInterruptCancelsOneReadAndClosingEndsAll() {
        Series series = hdf5();
        Field field = series.iteration(0).field("rho");
        Thread.currentThread().interrupt();
        assertThatThrownBy(field::read).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(field.read().getDouble(0, 1)).isEqualTo(2);
        series.close();
        assertThatThrownBy(field::read).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aTruncatedHdf5FileIsNamedWhereverItEnds() throws IOException {
        byte[] bytes = Files.readAllBytes(SmallSeries.hdf5(folder.resolve("whole.h5"), 10));
        for (int length : new int[] {0, 5, 20, 300, bytes.length / 2, bytes.length - 1}) {
            Path cut = Files.write(folder.resolve("cut.h5"), Arrays.copyOf(bytes, length));
            assertThatThrownBy(() -> Series.open(cut.toString()))
                    .isInstanceOf(ZarrException.class)
                    .hasMessageContainingAll("cut.h5", "truncated");
        }
    }
}
