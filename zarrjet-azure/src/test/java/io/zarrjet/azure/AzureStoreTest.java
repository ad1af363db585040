package io.zarrjet.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.common.StorageSharedKeyCredential;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("azure")
class AzureStoreTest extends StoreContract {
    private final StoreOptions options = Azurite.at(Azurite.server());
    private final String url = Azurite.newUrl(Map.of());

    @Override
    protected Store create() {
        return Store.open(url, options);
    }

    @Test
    void anUnknownContainerOrAWrongKeyIsNoAbsentKey() {
        try (Store unknown = Store.open("az://unknown", options);
                Store wrong =
                        Store.open(url, options.withProperty("az.key", "hush").withForbiddenAsAbsent(true))) {
            assertThatThrownBy(() -> get(unknown, "v")).hasMessageContainingAll("az://unknown/v", "no such container");
            assertThatThrownBy(() -> unknown.delete("v", Condition.IF_ABSENT))
                    .hasMessageContaining("no such container");
            assertThatThrownBy(() -> get(wrong, "v")).isInstanceOf(PermissionDeniedException.class);
        }
    }

    @Test
    void onlyAPublicContainerIsReadAnonymously() {
        String open = Azurite.newUrl(Map.of("x-ms-blob-public-access", "container"));
        plant("v", bytes(3));
        try (Store owner = Store.open(open, options);
                Store visitor = Store.open(open, options.withAnonymous(true));
                Store refused = Store.open(url, options.withAnonymous(true))) {
            put(owner, "v", 3, Condition.ALWAYS);
            assertThat(get(visitor, "v")).isEqualTo(bytes(3));
            assertThat(keys(visitor, "", true)).containsExactly("v");
            assertThatThrownBy(() -> get(refused, "v")).isInstanceOf(StoreException.class);
        }
    }

    @Test
    void aSasTokenGrantsJustItsRights() {
        String signed = "devstoreaccount1\nrl\nb\nco\n\n2999-01-01T00:00:00Z\n\n\n2019-02-02\n";
        String signature =
                new StorageSharedKeyCredential("devstoreaccount1", StorageAccount.EMULATOR_KEY).computeHmac256(signed);
        String sas = "?sv=2019-02-02&ss=b&srt=co&sp=rl&se=2999-01-01T00:00:00Z&sig="
                + URLEncoder.encode(signature, StandardCharsets.UTF_8);
        plant("v", bytes(3));
        StoreOptions reader = StoreOptions.defaults()
                .withProperty("az.endpoint", options.properties().get("az.endpoint"))
                .withProperty("az.sasToken", sas);
        try (Store limited = Store.open(url, reader)) {
            assertThat(get(limited, "v")).isEqualTo(bytes(3));
            assertThat(keys(limited, "", true)).containsExactly("v");
            assertThatThrownBy(() -> put(limited, "v", 1, Condition.ALWAYS))
                    .isInstanceOf(PermissionDeniedException.class)
                    .hasMessageNotContaining("sig=");
        }
    }

    @Test
    void aFoldersBlobIsNoValue() {
        Azurite.send(store, "root/g", "", Map.of("x-ms-blob-type", "BlockBlob", "x-ms-meta-hdi_isfolder", "true"));
        plant("g/v", bytes(1));
        assertThat(get(store, "g")).isNull();
        assertThat(unchanged(store, "g")).isEqualTo(Condition.IF_ABSENT);
        assertThatThrownBy(() -> put(store, "g", 1, Condition.IF_ABSENT))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("root/g", "a folder has this name");
        assertThat(keys(store, "", false)).containsExactly("g/");
        assertThat(keys(store, "", true)).containsExactly("g/v");
    }

    @Test
    void aLeaseIsAnErrorAndNoClashToTryAgain() {
        plant("v", bytes(1));
        Azurite.send(
                store, "root/v", "comp=lease", Map.of("x-ms-lease-action", "acquire", "x-ms-lease-duration", "-1"));
        assertThatThrownBy(() -> put(store, "v", 2, unchanged(store, "v"))).hasMessageContaining("LeaseIdMissing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"g\\v", "g/v.", "g./v"})
    void aNameThatTheServiceWouldChangeIsRefused(String key) {
        plant("g/v", bytes(1));
        List<ThrowingCallable> calls = List.of(
                () -> get(store, key),
                () -> put(store, key, 2, Condition.ALWAYS),
                () -> store.delete(key, Condition.ALWAYS),
                () -> keys(store, key + "/", true));
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(UnsupportedFeatureException.class)
                        .hasMessageContainingAll("root/" + key, "Azure changes"));
        assertThat(get(store, "g/v")).isEqualTo(bytes(1));
    }
}
