package io.zarrjet.s3;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.common.Streams;
import java.io.BufferedInputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// One change to one object, under a condition that the server checks.
///
/// A request may take effect although its reply is lost. Its repeat is then refused, since the condition no longer
/// holds. So each put labels its object with a random token, and after a refusal looks whether the object is its own.
final class Write {
    static final long MAX_SINGLE = 32L << 20;

    private static final long MIN_PART = 16L << 20;
    private static final int MAX_PARTS = 10_000;
    private static final int PARTS_AT_ONCE = 4;
    private static final String LABEL = "zarrjet-write";

    private final Bucket bucket;
    private final String key;
    private final @Nullable String ifMatch;
    private final @Nullable String ifNoneMatch;
    private final Map<String, String> label = Map.of(LABEL, UUID.randomUUID().toString());

    Write(Bucket bucket, String key, Condition condition) {
        this.bucket = bucket;
        this.key = key;
        this.ifMatch = condition instanceof Condition.IfVersion wanted ? wanted.version() : null;
        this.ifNoneMatch = condition instanceof Condition.IfAbsent ? "*" : null;
    }

    boolean put(ByteSource value) {
        if (value.size() > MAX_SINGLE) {
            return putInParts(value);
        }
        return isAccepted(() -> bucket.client()
                        .putObject(
                                put -> put.bucket(bucket.name())
                                        .key(key)
                                        .metadata(label)
                                        .ifMatch(ifMatch)
                                        .ifNoneMatch(ifNoneMatch),
                                body(value)))
                || isOurs();
    }

    boolean delete() {
        if (ifNoneMatch != null) {
            return head() == null;
        }
        // Servers differ on a conditional delete of nothing, and some ignore the condition altogether.
        if (ifMatch != null) {
            HeadObjectResponse found = head();
            if (found == null || !ifMatch.equals(found.eTag())) {
                return false;
            }
        }
        return isAccepted(() -> bucket.client()
                        .deleteObject(
                                delete -> delete.bucket(bucket.name()).key(key).ifMatch(ifMatch)))
                || head() == null;
    }

    private boolean putInParts(ByteSource value) {
        String upload = bucket.call(
                key,
                () -> bucket.client()
                        .createMultipartUpload(
                                create -> create.bucket(bucket.name()).key(key).metadata(label))
                        .uploadId());
        boolean done = false;
        try {
            List<CompletedPart> parts = sendParts(upload, value);
            done = isAccepted(() -> bucket.client()
                            .completeMultipartUpload(complete -> complete.bucket(bucket.name())
                                    .key(key)
                                    .uploadId(upload)
                                    .multipartUpload(all -> all.parts(parts))
                                    .ifMatch(ifMatch)
                                    .ifNoneMatch(ifNoneMatch)))
                    || isOurs();
            if (!done && ifMatch == null && ifNoneMatch == null) {
                throw new StoreException("the server no longer knows the upload").at(bucket.locate(key));
            }
            return done;
        } finally {
            if (!done) {
                abort(upload);
            }
        }
    }

    private List<CompletedPart> sendParts(String upload, ByteSource value) {
        long partSize = Math.max(MIN_PART, Math.ceilDiv(value.size(), MAX_PARTS));
        CompletedPart[] parts = new CompletedPart[(int) Math.ceilDiv(value.size(), partSize)];
        // Memory of a confined arena can be read only by the caller's thread.
        MemorySegment view = value.view(0, 1);
        boolean shared = view == null || view.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
        Batch.run(parts.length, shared ? PARTS_AT_ONCE : 1, index -> {
            ByteSource part = value.slice(index * partSize, Math.min(partSize, value.size() - index * partSize));
            String tag = bucket.call(
                    key,
                    () -> bucket.client()
                            .uploadPart(
                                    send -> send.bucket(bucket.name())
                                            .key(key)
                                            .uploadId(upload)
                                            .partNumber(index + 1),
                                    body(part))
                            .eTag());
            parts[index] =
                    CompletedPart.builder().partNumber(index + 1).eTag(tag).build();
        });
        return List.of(parts);
    }

    /// Parts are billed until they are aborted, so this is done even for a thread that was interrupted.
    private void abort(String upload) {
        boolean interrupted = Thread.interrupted();
        try {
            bucket.call(
                    key,
                    () -> bucket.client()
                            .abortMultipartUpload(abort ->
                                    abort.bucket(bucket.name()).key(key).uploadId(upload)));
        } catch (StoreException e) {
            // The caller hears why the write failed, which matters more. The object is unchanged either way.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean isAccepted(Runnable request) {
        return bucket.call(key, () -> {
            try {
                request.run();
                return true;
            } catch (S3Exception e) {
                int status = e.statusCode();
                String code = Bucket.code(e);
                boolean conditional = ifMatch != null || ifNoneMatch != null;
                if (code.equals("NoSuchUpload")
                        || (conditional && (status == 409 || status == 412 || code.equals("PreconditionFailed")))
                        || (ifMatch != null && status == 404 && !code.equals("NoSuchBucket"))) {
                    return false;
                }
                throw e;
            }
        });
    }

    private boolean isOurs() {
        HeadObjectResponse found = head();
        return found != null
                && found.sdkHttpResponse()
                        .firstMatchingHeader("x-amz-meta-" + LABEL)
                        .filter(label::containsValue)
                        .isPresent();
    }

    private @Nullable HeadObjectResponse head() {
        return bucket.<@Nullable HeadObjectResponse>call(key, () -> {
            try {
                return bucket.client()
                        .headObject(head -> head.bucket(bucket.name()).key(key));
            } catch (S3Exception e) {
                if (e.statusCode() == 404) {
                    return null;
                }
                throw e;
            }
        });
    }

    /// Buffered, because the SDK reads in small steps, and each read of a source may be a system call or a request.
    private static RequestBody body(ByteSource bytes) {
        int buffer = Math.clamp(bytes.size(), 1, bytes.view(0, bytes.size()) != null ? 1 << 16 : 1 << 20);
        return RequestBody.fromContentProvider(
                () -> new BufferedInputStream(Streams.of(bytes), buffer), bytes.size(), "application/octet-stream");
    }
}
