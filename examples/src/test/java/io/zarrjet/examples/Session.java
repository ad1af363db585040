package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Runs programs as a reader of the docs would, in a folder. Their only S3 server is the one given.
record Session(Path folder, String s3Endpoint) {
    /// The words that start Java on the class path of the tests, with the folder before it.
    List<String> java() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                folder + File.pathSeparator + System.getProperty("java.class.path"));
    }

    /// As [#run], for a script that may call `zarrjet`. For many scripts, keep one [Shell].
    String runInBash(String script) throws IOException, InterruptedException {
        try (Shell shell = new Shell(this)) {
            return shell.run(script);
        }
    }

    /// Gives the standard output of a command that must succeed, and print nothing on standard error.
    String run(List<String> command) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors.txt");
        Process process = builder(command).redirectError(errors.toFile()).start();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.waitFor();
        assertThat(status).as(printed + Files.readString(errors)).isZero();
        assertThat(Files.readString(errors)).isEmpty();
        return printed;
    }

    ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        environment
                .keySet()
                .removeIf(name -> name.toUpperCase(Locale.ROOT).matches("AWS_.*|.*_PROXY|.*JAVA.*_OPTIONS"));
        environment.putAll(Map.of(
                "AWS_ENDPOINT_URL", s3Endpoint,
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", "testtest",
                "AWS_EC2_METADATA_DISABLED", "true",
                "NO_GCE_CHECK", "true"));
        return builder;
    }
}
