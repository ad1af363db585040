import org.jspecify.annotations.NullMarked;

/// Lets `io.zarrjet` open `s3://` URLs. It has no API of its own: `StoreOptions` holds its settings.
@NullMarked
@SuppressWarnings("module") // The service's name ends in a digit.
module io.zarrjet.s3 {
    requires io.zarrjet;
    requires software.amazon.awssdk.auth;
    requires software.amazon.awssdk.awscore;
    requires software.amazon.awssdk.core;
    requires software.amazon.awssdk.http;
    requires software.amazon.awssdk.http.urlconnection;
    requires software.amazon.awssdk.identity.spi;
    requires software.amazon.awssdk.regions;
    requires software.amazon.awssdk.retries;
    requires software.amazon.awssdk.retries.api;
    requires software.amazon.awssdk.services.s3;
    requires software.amazon.awssdk.utils;

    // The SDK's jars are automatic modules, which cannot say what they need.
    requires java.xml;
    requires org.slf4j;

    provides io.zarrjet.store.StoreProvider with
            io.zarrjet.s3.S3StoreProvider;
}
