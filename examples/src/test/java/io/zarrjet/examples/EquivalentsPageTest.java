package io.zarrjet.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Runs the Python and the Zarrjet of each row of `docs/equivalents.md`, and has `equivalents.py` compare the results.
/// The calls of NCO and CDO are not run.
@Tag("peers")
@DisabledOnOs(OS.WINDOWS)
class EquivalentsPageTest {
    /// Prints a line for each row: its value as a list, or nothing if it has none that Python's can be compared with.
    private static final String PREAMBLE = """
            import io.zarrjet.*;
            import io.zarrjet.nd.*;

            ZarrArray a;
            ZarrGroup g;

            void show(Runnable row) {
                row.run();
                IO.println();
            }

            void show(Supplier<Object> row) {
                IO.println(switch (row.get()) {
                    case NdArray values -> Arrays.toString(values.toIntArray());
                    case long[] shape -> Arrays.toString(shape);
                    case List<?> names -> names;
                    case String text -> List.of(text);
                    default -> "";
                });
            }
            """;

    @TempDir
    Path folder;

    /// The code in the first and the last cell of a row.
    private record Row(String python, String zarrjet) {
        boolean isCommand() {
            return zarrjet.startsWith("zarrjet ");
        }
    }

    @Test
    void eachRowGivesWhatItsPythonDoes() throws Exception {
        List<Row> calls = rows().filter(row -> !row.isCommand()).toList();
        List<Row> commands = rows().filter(Row::isCommand).toList();
        Files.write(folder.resolve("zarr.txt"), calls.stream().map(Row::python).toList());
        Files.write(
                folder.resolve("xarray.txt"), commands.stream().map(Row::python).toList());
        String script = Files.readString(Path.of("src/test/resources/equivalents.py"));
        Python.run("xarray", script, "write", folder);

        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            Session session = new Session(folder, server.url());
            Files.writeString(folder.resolve("java.txt"), runCalls(session, calls));
            StringBuilder lines = new StringBuilder();
            for (int row = 0; row < commands.size(); row++) {
                lines.append(commands.get(row).zarrjet().replace("out.zarr", row + ".zarr") + " >" + row + ".txt\n");
            }
            session.runInBash(lines.toString());
        }

        assertThat(Python.run("xarray", script, "compare", folder)).isEqualTo(calls.size() + " " + commands.size());
    }

    private String runCalls(Session session, List<Row> calls) throws Exception {
        String statements = calls.stream()
                .map(row -> "show(() -> " + row.zarrjet().replaceFirst("^var ", "") + ");")
                .collect(joining("\n"));
        return JavaExample.run(session, PREAMBLE + "void main() {\n" + statements + "}");
    }

    private static Stream<Row> rows() throws IOException {
        return Files.readAllLines(Path.of("../docs/equivalents.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("`", 0))
                .map(parts -> new Row(parts[1], parts[parts.length - 2]));
    }
}
