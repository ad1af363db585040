package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.Multiscale;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PyramidCommandTest {
    @TempDir
    Path folder;

    private Run pyramid(Path source, String options) {
        Stream<Object> start = Stream.of("pyramid", source, folder.resolve("image"), "--no-sync");
        return Run.of(Stream.concat(start, Stream.of(options.split(" "))).toArray());
    }

    @Test
    void eachOptionReachesTheImageAndLabelsFollowIt() {
        Path source = Run.volume(folder.resolve("scan.v1.zarr"));
        String options = "--axes yxz --levels 2 --factors 2,3,1 --scale 0.5,0.25,4 --unit nm --method max"
                + " --zarr-format 2 --chunks 7,2,2";
        assertThat(pyramid(source, options).err()).isEmpty();
        assertThat(pyramid(source, "--labels cells --axes yxz").err()).isEmpty();

        ZarrGroup group = Zarr.openGroup(folder.resolve("image"));
        Multiscale image = Multiscale.of(group.attributes());
        assertThat(image.name()).isEqualTo("scan");
        assertThat(image.axes()).extracting(ImageAxis::unit).containsOnly("nanometer");
        assertThat(image.levels().getLast().scale()).containsExactly(4.0, 1.0, 0.75);
        assertThat(group.zarrFormat()).isEqualTo(2);
        assertThat(group.array("1").chunkShape()).containsExactly(7, 2, 2);
        assertThat(group.array("1").read("0, :, 0").toIntArray()).containsExactly(57, 141, 183);
        assertThat(group.array("labels/cells/1").read("0, :, 0").toIntArray()).containsExactly(1, 85, 169);
        Run.ok("verify", folder.resolve("image"));
    }

    @Test
    void aDryRunListsTheLevelsAndWritesNothing() {
        Run run = pyramid(Run.volume(folder.resolve("scan")), "--levels 3 --dry-run");
        assertThat(run.out()).contains("/2  int16 [2, 2, 2]", "downsample");
        assertThat(folder.resolve("image")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--levels 33 | 1 to 32 levels",
                "--factors 2,2 | factors for the axes zyx",
                "--factors 2,0,2 | factor",
                "--scale 1,-1,1 | a scale is positive",
                "--axes zyy | cannot read the axes",
                "--method median | median",
                "--labels ../up | cannot be the name",
                "--zarr-format 2 --shards 4,4,4 | v2 has no shards"
            })
    void misuseIsNamedAndWritesNothing(String options, String message) {
        Run run = pyramid(Run.volume(folder.resolve("scan")), options);
        assertThat(run.err()).contains(message);
        assertThat(run.status()).isEqualTo(2);
        assertThat(folder.resolve("image")).doesNotExist();
    }
}
