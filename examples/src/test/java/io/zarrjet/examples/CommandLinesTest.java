package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.cli.HelpExamples;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// Has bash run each `zarrjet` line in the docs, and each example in the help, among fresh [Samples].
@DisabledOnOs(OS.WINDOWS)
class CommandLinesTest {
    private static final String BUCKET = "s3://bucket/";

    /// Where every line runs. The samples name files in it, so they are made here and then put aside.
    @TempDir
    static Path folder;

    @TempDir
    static Path samples;

    private static LoopbackServer server;
    /// By the address of their S3 server.
    private static final Map<String, Shell> shells = new HashMap<>();

    @BeforeAll
    static void writeSamples() throws IOException {
        Samples.writeAll(folder);
        Folders.copy(folder, samples);
        server = LoopbackServer.serving(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        for (Shell shell : shells.values()) {
            shell.close();
        }
        shells.clear();
        server.close();
    }

    static Stream<String> lines() throws IOException {
        List<String> inDocs = Page.all().stream()
                .flatMap(page -> page.blocks("sh").stream())
                .flatMap(block -> block.text().replace("\\\n", "").lines())
                .map(line -> line.replace("./zarrjet ", "zarrjet ").replaceFirst(" +#.*", ""))
                .filter(line -> line.startsWith("zarrjet "))
                .toList();
        assertThat(inDocs).isNotEmpty();
        return Stream.concat(inDocs.stream(), HelpExamples.all()).distinct();
    }

    static Stream<String> linesWithABucket() throws IOException {
        return lines().filter(line -> line.contains(BUCKET));
    }

    @ParameterizedTest
    @MethodSource("lines")
    void succeedsWithAFolderForTheBucket(String line) throws Exception {
        run(line.replace(BUCKET, "bucket/").replace("https://example.org", server.url()), server.url());
    }

    @ParameterizedTest
    @ValueSource(strings = {"zarrjet", "zarrjet_alone"})
    void aScriptGetsTheOutputAndStatusOfACommand(String zarrjet) throws Exception {
        String script = "Z cat scan.zarr --slice '100, 0, 9:11' | tr 7 8; Z info 'no such' 2>&1 || echo status $?";
        assertThat(run(script.replace("Z", zarrjet), server.url()))
                .matches("8 0\nzarrjet info: .*no such: .*\nstatus 1\n");
    }

    @Tag("s3")
    @ParameterizedTest
    @MethodSource("linesWithABucket")
    void succeedsOnAnS3Server(String line) throws Exception {
        String endpoint = Objects.requireNonNull(System.getenv("ZARRJET_TEST_S3_ENDPOINT"), "run under .ci/with-s3");
        String bucket = "docs-" + UUID.randomUUID();
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "testtest")))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build()) {
            client.createBucket(create -> create.bucket(bucket));
            if (line.contains(BUCKET + "data_400.h5")) {

                client.putObject(put -> put.bucket(bucket).key("data_400.h5"), samples.resolve("diags/data_400.h5"));
            }
        }
        String upload = line.contains(BUCKET + "scan.zarr") ? "zarrjet copy scan.zarr " + BUCKET + "scan.zarr\n" : "";
        run((upload + line).replace(BUCKET, "s3://" + bucket + "/"), endpoint);
    }

    private static String run(String line, String s3Endpoint) throws Exception {
        assertThat(line)
                .as("no example may reach another host")
                .doesNotContainPattern("https?://(?!127.0.0.1:)|\\b(gs|gcs|az)://");
        Folders.empty(folder);
        Folders.copy(samples, folder);
        if (!shells.containsKey(s3Endpoint)) {
            shells.put(s3Endpoint, new Shell(new Session(folder, s3Endpoint)));
        }
        Shell shell = shells.get(s3Endpoint);
        if (!line.startsWith("zarrjet serve ")) {
            return shell.run(line.replace(" /tmp/", " "));
        }
        assertThat(line).as("no example may listen beyond this machine").doesNotContain("--host");
        String addresses = shell.run(line.replaceFirst(" --port \\d+", "") + " --port 0");
        assertThat(addresses).matches("(http://127.0.0.1:.*)\n\\1.+\n");
        return addresses;
    }
}
