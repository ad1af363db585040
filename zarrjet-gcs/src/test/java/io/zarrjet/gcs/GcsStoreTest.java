package io.zarrjet.gcs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.LoopbackServer.Fault;
import io.zarrjet.testing.LoopbackServer.Quirk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GcsStoreTest extends StoreContract {
    private final MockGcs gcs = new MockGcs();
    private final LoopbackServer server = LoopbackServer.serving(Store.memory()).intercept(gcs::answer);
    private final StoreOptions options = MockGcs.at(server.url());

    @Override
    protected Store create() {
        return Store.open(MockGcs.URL, options);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"public", "no-transform"})
    void anObjectStoredWithGzipReadsAsItsContent(String cacheControl) throws IOException {
        byte[] expected = new byte[50_000];
        System.arraycopy(bytes(500), 0, expected, 49_500, 500);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(expected);
        }
        gcs.plant("root/v", packed.toByteArray(), Map.of("content-encoding", "gzip", "cache-control", cacheControl));
        boolean transcoded = cacheControl.equals("public");
        server.quirks(transcoded ? new Quirk[] {Quirk.NO_CONTENT_LENGTH} : new Quirk[0]);
        for (ByteRange hint : List.of(ByteRange.ALL, ByteRange.NONE, new ByteRange(40_000, 9), ByteRange.suffix(9))) {
            server.clearLog();
            try (Snapshot value = store.open("v", hint)) {
                assertThat(value.toByteArray()).isEqualTo(expected);
            }
            assertThat(server.requests()).hasSizeLessThanOrEqualTo(transcoded ? 1 : 3);
        }
        server.failNext(Fault.SHORT_BODY);
        assertThat(get(store, "v")).isEqualTo(expected);
        assertThat(put(store, "v", 5, unchanged(store, "v"))).isTrue();
    }

    @Test
    void equalBytesAreAnotherVersionButKeepTheTagThatReferencesRecord() {
        plant("v", bytes(5));
        try (Snapshot first = store.open("v", ByteRange.ALL)) {
            plant("v", bytes(5));
            assertThat(put(store, "v", 6, Condition.unchanged(first))).isFalse();
            try (Snapshot second = store.open("v", ByteRange.ALL)) {
                assertThat(second.weakVersion()).isEqualTo(first.weakVersion()).matches("\"\\p{XDigit}{32}\"");
            }
        }
    }

    @Test
    void pagesAreFetchedAsTheyAreNeededAndFolderMarkersAreNoKeys() {
        List.of("root/", "root/a/", "root/a/x", "root/b>>>?", "root/c/y", "root/d")
                .forEach(name -> gcs.plant(name, new byte[0], Map.of()));
        gcs.pageSize = 1;
        assertThat(store.list("", false).findFirst()).hasValue(new Store.Entry("a/", 0, null));
        assertThat(server.requests()).hasSize(2);
        assertThat(keys(store, "", false)).containsExactly("a/", "b>>>?", "c/", "d");
        store.deleteAll("");
        assertThat(keys(store.parent().store(), "", false)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<IsTruncated>true</IsTruncated>",
                "<IsTruncated>true</IsTruncated><NextContinuationToken>same</NextContinuationToken>",
                "<Contents><Key>elsewhere/v</Key><Generation>1</Generation><Size>1</Size></Contents>",
                "<Contents><Key>root/v</Key></Contents>"
            })
    void aListingThatCannotBeTrustedIsAnError(String page) {
        server.intercept(_ -> MockGcs.xml(200, "<ListBucketResult>" + page + "</ListBucketResult>"));
        assertThatThrownBy(() -> keys(store, "", true)).hasMessageContainingAll(MockGcs.URL, "list");
    }

    @Test
    void anUnknownBucketIsNoAbsentKey() {
        try (Store unknown = Store.open("gcs://other", options)) {
            assertThatThrownBy(() -> get(unknown, "v")).hasMessageContainingAll("gs://other/v", "no such bucket");
            assertThatThrownBy(() -> unknown.delete("v", Condition.ALWAYS)).hasMessageContaining("no such bucket");
        }
    }

    @Test
    void anAnonymousStoreShowsNoCredentials() {
        plant("v", bytes(3));
        server.clearLog();
        try (Store anonymous = Store.open(MockGcs.URL, options.withAnonymous(true));
                Store lenient =
                        Store.open(MockGcs.URL, options.withAnonymous(true).withForbiddenAsAbsent(true))) {
            assertThatThrownBy(() -> get(anonymous, "v")).isInstanceOf(PermissionDeniedException.class);
            assertThat(get(lenient, "v")).isNull();
            gcs.isPublic = true;
            assertThat(get(anonymous, "v")).isEqualTo(bytes(3));
        }
        assertThat(server.requests()).noneMatch(request -> request.headers().containsKey("authorization"));
    }

    @Test
    void aListingKeepsNamesThatXmlCannotHold() {
        plant("a\1 +%41", bytes(1));
        plant("g\2 +/v", bytes(1));
        assertThat(keys(store, "", false)).containsExactlyInAnyOrder("a\1 +%41", "g\2 +/");
    }

    @Test
    void namesAreDecodedOnlyIfTheServerHasEncodedThem() {
        server.intercept(_ -> MockGcs.xml(
                200,
                "<ListBucketResult><CommonPrefixes><Prefix>root/a+%41/</Prefix></CommonPrefixes></ListBucketResult>"));
        assertThat(keys(store, "", false)).containsExactly("a+%41/");
    }
}
