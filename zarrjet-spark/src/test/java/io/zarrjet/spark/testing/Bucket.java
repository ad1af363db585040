package io.zarrjet.spark.testing;

import io.zarrjet.store.StoreOptions;
import java.net.URI;
import java.util.Objects;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// A bucket on the server that `.ci/with-s3` starts. Nothing is left to the SDK's defaults.
public final class Bucket {
    private Bucket() {}

    private static String endpoint() {
        return Objects.requireNonNull(System.getenv("ZARRJET_TEST_S3_ENDPOINT"), "run under .ci/with-s3");
    }

    public static StoreOptions options() {
        return at(endpoint());
    }

    public static StoreOptions at(String endpoint) {
        return StoreOptions.defaults()
                .withProperty("s3.endpoint", endpoint)
                .withProperty("s3.region", "us-east-1")
                .withProperty("s3.accessKeyId", "test")
                .withProperty("s3.secretAccessKey", "testtest");
    }

    /// The URL of a new, empty bucket.
    public static String url() {
        String name = "spark-" + java.util.UUID.randomUUID();
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create(endpoint()))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "testtest")))
                .forcePathStyle(true)
                .build()) {
            client.createBucket(create -> create.bucket(name));
        }
        return "s3://" + name;
    }
}
