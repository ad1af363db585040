package io.zarrjet.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.image.OmeImage;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.lease.ShortSilence;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The images that a release made open in every later one, and the jobs that it began are finished.
@ParameterizedClass
@ValueSource(strings = "0.2")
class ReleasedJobsTest {
    @Parameter
    String release;

    @TempDir
    Path folder;

    @BeforeEach
    void copySamples() throws IOException {
        SampleFolders.copy(release, folder);
    }

    @ParameterizedTest
    @CsvSource({"image-0.4.zarr, 0.4", "image-0.5.zarr, 0.5", "image-0.5.ozx, 0.5"})
    void anImageHasItsLevelsScalesAndLabels(String name, String version) {
        try (OmeImage image = OmeImage.open(folder.resolve(name).toString())) {
            assertThat(image.version()).isEqualTo(version);
            assertThat(image.metadata().faults()).isEmpty();
            assertThat(image.metadata().levels().getLast().scale()).containsExactly(0.5, 0.5);
            assertThat(values(image.level(0))).isEqualTo(JobSamples.ramp(4, 4).toLongArray());
            assertThat(values(image.level(1))).containsExactly(5, 9, 21, 25);
            assertThat(values(image.label("cells").level(1))).containsExactly(1, 0, 0, 2);
        }
    }

    @Test
    void anUnfinishedPyramidIsFinishedFromItsSpilledLevelAndItsRecordedRange() throws IOException {
        Path path = folder.resolve("unfinished-pyramid.zarr");
        AtomicLong pulled = new AtomicLong();
        try (Store store = Store.open(path.toString(), JobSamples.PLAIN.store());
                ZarrCopy copy = JobSamples.pyramid(store, JobSamples.PYRAMID.withResume(true), pulled)) {
            copy.run();
        }
        assertThat(pulled).hasValue(0);
        try (OmeImage image = OmeImage.open(path.toString())) {
            for (int level = 0; level < 4; level++) {
                assertThat(values(image.level(level))).as("level %d", level).isEqualTo(boxMeans(1 << level));
            }
            ImageChannel.DisplayRange range =
                    image.metadata().channels().getFirst().range();
            assertThat(new double[] {range.start(), range.end()}).containsExactly(0, 2 * (2 * 48 * 48 - 1));
        }
        assertNothingTemporaryIn(path);
    }

    /// On a ramp, a box's mean is that of its first and its last element.
    private static long[] boxMeans(int edge) {
        LongStream.Builder means = LongStream.builder();
        for (long row = 0; row < 2 * 48; row += edge) {
            for (long column = 0; column < 48; column += edge) {
                means.add(2 * (48 * row + column) + 49L * (edge - 1));
            }
        }
        return means.build().toArray();
    }

    @Test
    void anUnfinishedJoinIsResumedWithoutRedoingItsFirstHalf() throws IOException {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                ZarrCopy copy = JobSamples.join(server, folder, JobSamples.JOIN.withResume(true))) {
            copy.prepare();
            long tasks = copy.plan().passes().getFirst().tasks();
            assertThat(tasks).isGreaterThan(1);
            assertThat(copy.pendingTasks(0)).containsExactly(new ZarrCopy.TaskRange(tasks / 2, tasks));
            copy.run();
        }
        ZarrGroup joined = Zarr.openGroup(folder.resolve("unfinished-join.zarr"));
        assertThat(joined.array("time").read().toDoubleArray()).containsExactly(0, 1, 2, 31, 32, 33);
        assertThat(joined.array("rain").read().toLongArray()).containsExactly(10, 11, 12, 13, 14, 15);
        assertNothingTemporaryIn(folder.resolve("unfinished-join.zarr"));
    }

    @Test
    @ExtendWith(ShortSilence.class)
    void aKilledReductionDoesNotOpenAndItsWritersMarkerKeepsNobodyFromFinishingIt() throws IOException {
        Path path = folder.resolve("killed-reduction.zarr");
        assertThat(path.resolve(Keys.WRITERS)).isNotEmptyDirectory();
        assertThatThrownBy(() -> Zarr.open(path)).hasMessageContaining("unfinished");

        var _ = JobSamples.reduction(JobSamples.ramp(2, 3)).save(path.toString(), JobSamples.PLAIN.withResume(true));

        assertThat(Zarr.openArray(path).read().toLongArray()).containsExactly(6, 8, 10);
        assertNothingTemporaryIn(path);
    }

    private static long[] values(ArraySource source) {
        NdArray all = NdArray.allocate(source.dataType(), source.shape());
        source.readInto(Region.ofShape(source.shape()), all);
        return all.toLongArray();
    }

    private static void assertNothingTemporaryIn(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            assertThat(files.map(path::relativize))
                    .noneMatch(file -> file.toString().contains(".zarrjet-"));
        }
    }
}
