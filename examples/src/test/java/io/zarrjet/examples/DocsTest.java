package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the Java in the docs, in a JVM of its own and an empty folder. The program keeps the page's line numbers, so an
/// error points to the line of the page.
class DocsTest {
    private static final String IMPORTS = "import io.zarrjet.*; import io.zarrjet.codec.*; import io.zarrjet.copy.*;"
            + " import io.zarrjet.inspect.*; import io.zarrjet.io.*; import io.zarrjet.nd.*; import io.zarrjet.npy.*;"
            + " import io.zarrjet.store.*; ";

    @TempDir
    Path sources;

    @TempDir
    Path folder;

    @Test
    void theProgramInTheReadmePrintsWhatItsCommentSays() throws Exception {
        String program = javaIn("README.md");
        assertThat(program).contains("// " + run(program).strip() + "\n");
    }

    @Test
    void theFragmentsOfTheLibraryGuideRunInOrder() throws Exception {
        assertThat(run(IMPORTS + "void main() throws Exception {" + javaIn("docs/library.md") + "}"))
                .contains("100%");
        assertThat(Zarr.openArray(folder.resolve("scan.zarr"))
                        .read("0, 63, 63:65")
                        .toIntArray())
                .containsExactly(7, 0);
        assertThat(Zarr.openArray(folder.resolve("video.zarr")).read("42, 0, 0").getLong())
                .isEqualTo(42);
        assertThat(Zarr.openArray(folder.resolve("camera.zarr")).shape()).containsExactly(50, 480, 640);
    }

    /// The page with every line outside its Java blocks left empty.
    private static String javaIn(String page) throws IOException {
        StringBuilder java = new StringBuilder();
        boolean inside = false;
        for (String line : Files.readAllLines(Path.of("..", page))) {
            boolean fence = line.startsWith("```");
            java.append(inside && !fence ? line : "").append('\n');
            inside = fence ? line.equals("```java") : inside;
        }
        assertThat(java.toString()).as("the Java in " + page).isNotBlank();
        return java.toString();
    }

    /// Gives the standard output of a program that must succeed without a warning.
    private String run(String program) throws Exception {
        Path errors = sources.resolve("errors");
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Files.writeString(sources.resolve("Page.java"), program).toString())
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(java.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(Files.readAllLines(errors)).noneMatch(line -> line.contains("WARNING"));
        return printed;
    }
}
