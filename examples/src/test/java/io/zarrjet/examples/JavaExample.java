package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/// Runs the Java of a page. It is compiled in this JVM, as a new JVM takes longer to load the compiler than to run it.
final class JavaExample {
    private JavaExample() {}

    /// Gives the output of a program that has a `main` and no class around it.
    static String run(Session session, String program) throws IOException, InterruptedException {
        assertThat(program).as("no example may reach another host").doesNotContain("http://", "https://");
        compile(Files.writeString(session.folder().resolve("Example.java"), program));
        return session.run(
                Stream.concat(session.java().stream(), Stream.of("Example")).toList());
    }

    /// Puts the classes beside the source.
    static void compile(Path source) {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, "-proc:none", source.toString());
        assertThat(errors.toString(StandardCharsets.UTF_8)).isEmpty();
        assertThat(status).isZero();
    }
}
