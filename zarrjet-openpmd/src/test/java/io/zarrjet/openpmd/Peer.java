package io.zarrjet.openpmd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Runs a script from this package's resources with the Python that has openPMD-viewer, h5py and netCDF4.
final class Peer {
    private Peer() {}

    static void run(String script, Path folder, String... arguments) throws IOException, InterruptedException {
        Path copy = folder.resolve(script);
        try (InputStream text = Peer.class.getResourceAsStream(script)) {
            Files.copy(text, copy);
        }
        List<String> command = new ArrayList<>(
                List.of(System.getenv("ZARRJET_PEERS") + "/openpmd/bin/python", copy.toString(), folder.toString()));
        command.addAll(List.of(arguments));
        Process python = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(python.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(python.waitFor()).as(output).isZero();
    }
}
