package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import io.zarrjet.testing.Python;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Follows the example of the page from start to end, and has zarr-python and NumPy check what it made.
@Tag("peers")
@DisabledOnOs(OS.WINDOWS)
class MicroscopyPageTest {
    private static final String CHECK = """
            import numpy as np, tifffile, zarr
            light = np.stack([tifffile.imread(f"planes/z{z}.tif") for z in range(40)])
            assert np.array_equal(zarr.open_array("max.ome.zarr/0", mode="r")[...], light.max(0))
            image = zarr.open_group("cells.ome.zarr", mode="r")
            labels = image["labels/nuclei"]
            assert image["labels"].attrs["ome"]["labels"] == ["nuclei"]
            window = image.attrs["ome"]["omero"]["channels"][0]["window"]
            assert (window["start"], window["end"]) == (light.min(), light.max())
            levels = image.attrs["ome"]["multiscales"][0]["datasets"]
            assert labels.attrs["ome"]["multiscales"][0]["datasets"] == levels
            objects = tifffile.imread("nuclei.tif")
            for number, level in enumerate(levels):
                if number:
                    boxes = lambda values: values.reshape(40, values.shape[1] // 2, 2, -1, 2)
                    light = np.rint(boxes(light).mean((2, 4)))
                    objects = np.argmax([(boxes(objects) == label).sum((2, 4)) for label in range(9)], 0)
                assert np.array_equal(image[level["path"]][...], light)
                assert np.array_equal(labels[level["path"]][...], objects)
                moves = {move["type"]: move[move["type"]] for move in level["coordinateTransformations"]}
                cells = [[number], light.shape, moves["scale"], moves.get("translation", [0, 0, 0])]
                print("|", " | ".join(", ".join(f"{value:g}" for value in cell) for cell in cells), "|")
            """;

    @Test
    void theStackBecomesTheImageOfTheTable(@TempDir Path folder) throws Exception {
        Page page = new Page("docs/microscopy.md");
        String stack = Page.inPlace(page.blocks("python"));
        String enter = "import os, sys; os.chdir(sys.argv[1])";
        Python.run("xarray", enter + stack, folder);

        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThat(new Session(folder, server.url()).runInBash(Page.inPlace(page.blocks("bash"))))
                    .contains("micrometer");
        }

        StackProjection.main(
                new String[] {folder + "/planes", "2", "0.5", folder + "/stack.ome.zarr", folder + "/max.ome.zarr"});
        String table = Python.run("xarray", enter + "\n" + CHECK, folder);
        assertThat(Files.readString(Path.of("..", page.name()))).contains("---|\n" + table + "\n\n");
        assertThat(folder.resolve("projection.png")).isNotEmptyFile();
        assertThat(folder.resolve("nuclei.png")).isNotEmptyFile();
    }
}
