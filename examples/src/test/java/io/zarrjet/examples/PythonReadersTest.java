package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the Python with which the docs read what Zarrjet serves, and the references that it writes.
class PythonReadersTest {
    @Test
    void everyPageWithPythonHasATest() throws IOException {
        assertThat(Page.all().stream().filter(page -> !page.blocks("python").isEmpty()))
                .extracting(page -> page.name().replace("docs/", "").replace(".md", ""))
                .containsExactly("archives", "climate", "microscopy", "serving", "simulation");
    }

    @Test
    @Tag("peers")
    void aServedFileAndReferencesOpenInXarray(@TempDir Path folder) throws Exception {
        Samples.writeAll(folder);
        try (LoopbackServer bucket = LoopbackServer.serving(folder)) {
            Session session = new Session(folder, bucket.url());
            List<String> serve = List.of("io.zarrjet.cli.Main", "serve", "winter/jan.nc", "--port", "0");
            Process server = session.builder(Stream.concat(session.java().stream(), serve.stream())
                            .toList())
                    .start();
            try {
                String address = server.inputReader().readLine();
                String script = "import os, sys, xarray as xr, zarr; os.chdir(sys.argv[1])"
                        + pythonIn("docs/serving.md").replace("http://127.0.0.1:8000/", address)
                        + pythonIn("docs/archives.md")
                        + "print(dataset.t2m.values.tolist(), t2m[:].tolist(), winter.t2m.values.tolist())";
                assertThat(Python.zarr(script, folder))
                        .isEqualTo("[[270.0, 271.0]] [[270.0, 271.0]] [[270.0, 271.0], [270.0, 271.0]]");
            } finally {
                server.destroyForcibly().waitFor();
            }
        }
    }

    private static String pythonIn(String page) {
        return Page.inPlace(new Page(page).blocks("python"));
    }
}
