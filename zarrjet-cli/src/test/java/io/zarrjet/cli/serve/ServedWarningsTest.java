package io.zarrjet.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.serve.PageSettings;
import io.zarrjet.serve.SourceServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// It is here because the server's own module has no format that warns.
class ServedWarningsTest {
    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void whatAnArrayWarnsOfWhenItIsOpenedReachesTheTerminalOnceAndThePage(@TempDir Path folder) throws IOException {
        // A set of references whose only Parquet file is absent.
        Files.writeString(folder.resolve(".zmetadata"), """
                {"record_size": 5, "metadata": {".zgroup": {"zarr_format": 2}, "t/.zarray": {"zarr_format": 2,
                 "shape": [2], "chunks": [2], "dtype": "|u1", "fill_value": 9, "order": "C", "compressor": null,
                 "filters": null}}}""");
        List<String> printed = new CopyOnWriteArrayList<>();
        PageSettings page = new PageSettings(folder.toString(), ZarrOptions.readOnly(), (_, _) -> {});
        try (OpenedSource source = Sources.open(folder.toString());
                SourceServer server = new SourceServer(source, page, "127.0.0.1", 0, List.of(), printed::add)) {
            assertThat(get(server.dataAddress() + "/t/.zarray")).contains("shape");
            assertThat(get(server.dataAddress() + "/.zmetadata")).contains("t/.zarray");
            assertThat(printed).singleElement().asString().contains("t/refs.0.parq");
            assertThat(get(server.pageAddress() + "viewer/node?path=t")).contains("t/refs.0.parq");
        }
    }
}
