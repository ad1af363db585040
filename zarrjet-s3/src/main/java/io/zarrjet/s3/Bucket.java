package io.zarrjet.s3;

import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.common.Percent;
import io.zarrjet.store.remote.BusyException;
import io.zarrjet.store.remote.Origin;
import io.zarrjet.store.remote.Reply;
import io.zarrjet.store.remote.Requests;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// A bucket and its client. Here the SDK's exceptions become ours. Keys count from the top of the bucket.
///
/// Of a server's error only the status and the code are shown, as its text may quote the request's credentials.
record Bucket(String name, S3Client client, Requests requests) implements Origin {
    @Override
    public String locate(String key) {
        return key.isEmpty() ? "s3://" + name : "s3://" + name + "/" + key;
    }

    @Override
    public Reply get(String key, @Nullable String range, @Nullable String ifMatch) throws IOException {
        try {
            ResponseInputStream<GetObjectResponse> body = client.getObject(
                    get -> get.bucket(name).key(key).range(range).ifMatch(ifMatch));
            return new Answer(body.response().sdkHttpResponse(), body);
        } catch (S3Exception e) {
            String code = code(e);
            // An unknown bucket, or a bad signature, must never pass for an absent key.
            boolean aboutKey = switch (e.statusCode()) {
                case 403 -> code.isEmpty() || code.equals("AccessDenied");
                case 404 -> !code.equals("NoSuchBucket");
                case 412, 416 -> true;
                default -> false;
            };
            if (!aboutKey) {
                throw translate(e);
            }
            return new Answer(e.awsErrorDetails().sdkHttpResponse(), InputStream.nullInputStream());
        } catch (SdkException | UncheckedIOException e) {
            throw translate(e);
        }
    }

    /// Makes a request, and repeats it where that may help. The request catches the refusals that it expects.
    <T extends @Nullable Object> T call(String key, Supplier<T> request) {
        return requests.run(locate(key), () -> {
            try {
                return request.get();
            } catch (SdkException | UncheckedIOException e) {
                throw translate(e);
            }
        });
    }

    static String code(S3Exception e) {
        AwsErrorDetails details = e.awsErrorDetails();
        return details == null || details.errorCode() == null ? "" : Percent.repair(details.errorCode());
    }

    /// Returns a failure that may pass, and throws any other.
    private static IOException translate(RuntimeException failure) {
        if (failure instanceof S3Exception e) {
            int status = e.statusCode();
            String code = code(e);
            String problem = "HTTP status " + status + (code.isEmpty() ? "" : " (" + code + ")");
            // The end of an upload in parts reports a passing failure under status 200.
            if (BusyException.isBusy(status) || status == 409 || status == 200 || code.equals("RequestTimeout")) {
                return new BusyException(
                        problem,
                        e.awsErrorDetails()
                                .sdkHttpResponse()
                                .firstMatchingHeader("Retry-After")
                                .orElse(null));
            }
            if (status == 401 || (status == 403 && (code.isEmpty() || code.equals("AccessDenied")))) {
                throw new PermissionDeniedException(
                        problem + ": access is denied; check the credentials and their rights");
            }
            throw new StoreException(problem
                    + switch (status) {
                        case 301 -> ": the bucket is in another region; set AWS_REGION or s3.region";
                        case 403 -> ": the server does not accept these credentials";
                        default -> "";
                    });
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ZarrException ours) {
                throw ours;
            }
            if (cause instanceof IOException network) {
                return network;
            }
        }
        if (Thread.currentThread().isInterrupted()) {
            return new IOException("interrupted");
        }
        // A listing that is cut short shows only as XML that does not parse.
        if (failure instanceof SdkException sdk
                && String.valueOf(sdk.getMessage()).contains("XML")) {
            return new IOException("the reply is incomplete", failure);
        }
        throw new StoreException("the request failed: " + failure.getMessage(), failure);
    }

    private record Answer(SdkHttpResponse head, InputStream stream) implements Reply {
        @Override
        public int status() {
            // SeaweedFS answers for a folder as if it were an empty object, but gives it an empty tag.
            return "\"\"".equals(header("ETag")) && "0".equals(header("Content-Length")) ? 404 : head.statusCode();
        }

        @Override
        public @Nullable String header(String name) {
            return head.firstMatchingHeader(name).orElse(null);
        }

        @Override
        public InputStream body() {
            return new FilterInputStream(stream) {
                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    try {
                        return in.read(into, offset, length);
                    } catch (SdkException | UncheckedIOException e) {
                        throw new IOException(e.getMessage(), e);
                    }
                }
            };
        }

        @Override
        public void close() {
            try {
                stream.close();
            } catch (IOException | SdkException e) {
                // The connection is dropped, and whatever was read from it has been checked.
            }
        }
    }
}
