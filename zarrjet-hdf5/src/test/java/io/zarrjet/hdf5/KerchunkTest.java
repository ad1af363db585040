package io.zarrjet.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.Counters;
import io.zarrjet.kerchunk.Kerchunk;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class KerchunkTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeFiles() throws IOException {
        peer("write");
    }

    private static String peer(String job) throws IOException {
        try (var script = KerchunkTest.class.getResourceAsStream("references.py")) {
            return Python.run("xarray", new String(script.readAllBytes(), StandardCharsets.UTF_8), job, folder);
        }
    }

    private static List<String> paths(String... names) {
        return Stream.of(names).map(name -> folder + "/" + name).toList();
    }

    private static OutputStream output(String name, String... files) throws IOException {
        Files.write(folder.resolve(name + ".inputs"), List.of(files));
        return Files.newOutputStream(folder.resolve(name));
    }

    private static void write(String name, String... files) throws IOException {
        try (OutputStream out = output(name, files)) {
            Kerchunk.write(paths(files), ZarrOptions.readOnly(), out);
        }
    }

    private static void join(String name, String... files) throws IOException {
        try (OutputStream out = output(name, files)) {
            Kerchunk.writeConcatenated(paths(files), "time", ZarrOptions.readOnly(), out);
        }
    }

    @Test
    void filesThatAreStoredInDifferentWaysAreNotJoined() {
        assertThatThrownBy(() -> join("no.json", "zipped-c.nc", "packed.nc"))
                .hasMessageContainingAll("t2m: references cannot express a packing", "zarrjet copy");
        assertThatThrownBy(() -> join("no.json", "zipped-c.nc", "chunked.nc"))
                .hasMessageContaining("chunked.nc/t2m: references cannot express chunks whose shape differs");
        assertThatThrownBy(() -> join("no.json", "zipped-c.nc", "fixed-a.nc"))
                .hasMessageContaining("fixed-a.nc/t2m: references cannot express compression");
        assertThatThrownBy(() -> join("no.json", "later.nc", "zipped-b.nc"))
                .hasMessageContaining("later.nc/t2m: references cannot express uneven chunks");
    }

    @Test
    void theReferencesMeanToPythonWhatTheFilesDo() throws IOException {
        write("plain.json", "plain.h5");
        write("zipped.nc.json", "zipped-a.nc");
        write("classic.nc.json", "classic-a.nc");
        write("merged.nc.json", "zipped-c.nc", "rain.nc");
        for (String form : List.of("zipped", "classic", "fixed")) {
            join(form + "-joined.nc.json", form + "-a.nc", form + "-b.nc", form + "-c.nc");
        }
        assertThat(peer("compare").lines()).hasSize(7);
    }

    @Test
    void weReadWhatWeWrote() throws IOException {
        write("own.json", "plain.h5");
        try (OpenedSource file = Sources.open(folder + "/plain.h5");
                OpenedSource references = Sources.open(folder + "/own.json")) {
            var arrays = references.arrays((_, failure) -> {
                throw failure;
            });
            assertThat(arrays).hasSize(8);
            file.arrays((_, _) -> {})
                    .forEach((path, values) -> assertThat(Difference.first(values, arrays.get(path)))
                            .as(path)
                            .isNull());
        }
    }

    @Test
    void noChunkIsRead() throws IOException {
        Counters counters = Counters.create();
        Kerchunk.write(
                paths("plain.h5/prime", "plain.h5/g/zipped"),
                ZarrOptions.readOnly().withCounters(counters),
                OutputStream.nullOutputStream());
        assertThat(counters.bytesRead()).isZero();
    }

    @Test
    void whatReferencesCannotExpressIsRefused() throws IOException {
        assertThatThrownBy(() -> write("no.json", "lzf.h5"))
                .hasMessageContainingAll("lzf.h5/t: references cannot express the filter lzf", "zarrjet copy");
        assertThatThrownBy(() -> write("no.json", "zipped-a.nc", "zipped-b.nc"))
                .hasMessageContainingAll("zipped-b.nc/", "zipped-a.nc", "--concat");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("all.zip")))) {
            zip.putNextEntry(new ZipEntry("rain.nc"));
            Files.copy(folder.resolve("rain.nc"), zip);
        }
        assertThatThrownBy(() -> write("no.json", "all.zip/rain.nc")).hasMessageContaining("into a zip file");
    }
}
