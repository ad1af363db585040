package io.zarrjet.s3;

import io.zarrjet.store.StoreOptions;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import software.amazon.awssdk.services.s3.S3Client;

/// Settings for the server that `.ci/with-s3` starts, and for mocks. Nothing is left to the SDK's defaults.
final class TestBucket {
    static final String NAME = "zarrjet-test";

    private static boolean created;

    private TestBucket() {}

    static StoreOptions at(String endpoint) {
        return StoreOptions.defaults()
                .withProperty("s3.endpoint", endpoint)
                .withProperty("s3.region", "us-east-1")
                .withProperty("s3.accessKeyId", "test")
                .withProperty("s3.secretAccessKey", "testtest");
    }

    static StoreOptions options() {
        String endpoint = Objects.requireNonNull(System.getenv("ZARRJET_TEST_S3_ENDPOINT"), "run under .ci/with-s3");
        // The server is slow to take its first write.
        return at(endpoint).withReadTimeout(Duration.ofMinutes(1));
    }

    /// The URL of a prefix that holds nothing yet.
    static synchronized String newUrl() {
        if (!created) {
            try (S3Client client = Clients.create(options())) {
                client.createBucket(create -> create.bucket(NAME));
            }
            created = true;
        }
        return "s3://" + NAME + "/" + UUID.randomUUID();
    }
}
