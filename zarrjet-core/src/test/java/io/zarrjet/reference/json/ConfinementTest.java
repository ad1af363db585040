package io.zarrjet.reference.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The set is `own/a.json`. Each of `own`, `own2` and `data` has a file `x`.
class ConfinementTest {
    private static final StoreOptions PLAIN = StoreOptions.defaults();
    private static final StoreOptions WITH_HEADER = PLAIN.withHeader("X-Token", "secret");

    private Path root;

    @BeforeEach
    void writeTargets(@TempDir Path temporary) throws IOException {
        root = temporary.toRealPath();
        for (String name : List.of("own", "own2", "data")) {
            Files.write(Files.createDirectory(root.resolve(name)).resolve("x"), new byte[] {1, 2});
        }
        Files.createSymbolicLink(root.resolve("own/link"), root.resolve("data"));
    }

    private void read(String base, String target, StoreOptions options) throws IOException {
        Files.writeString(
                root.resolve("own/a.json"), "{" + JsonReferencesTest.NODES + ", \"t/0\": [\"" + target + "\", 0, 2]}");
        assertThat(JsonReferencesTest.read(base, options)).startsWith(1, 2);
    }

    private void read(String target, StoreOptions options) throws IOException {
        read(root + "/own/a.json/t", target, options);
    }

    @ParameterizedTest
    @CsvSource({
        "../data/x, data",
        "ROOT/own2/x, own2",
        "file://ROOT/own/../data/x, data",
        "link/x, data",
        "link/../own2/x, own2"
    })
    void aPathOutsideIsRefusedUntilTheNamedFolderIsAllowed(String spelled, String folder) throws IOException {
        String target = spelled.replace("ROOT", root.toString());
        assertThatThrownBy(() -> read(target, PLAIN.withAllowed(root + "/dat")))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("--allow " + root.resolve(folder) + " ");
        read(target, PLAIN.withAllowed(root + "/elsewhere").withAllowed(root + "/" + folder));
    }

    @Test
    void aStepThroughAMissingFolderHidesNoLink() {
        assertThatThrownBy(() -> read("missing/../link/x", PLAIN)).isInstanceOf(ZarrException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../data/x",
                "URL/own2/x",
                "URL/own/../data/x",
                "URL/own/%2e%2E/data/x",
                "URL/own/..%2Fdata/x",
                "URL/own/..;/data/x",
                "ROOT/own/x",
                "file://ROOT/own/x"
            })
    void aRemoteSetStaysBeneathItsPrefix(String spelled) {
        try (LoopbackServer server = LoopbackServer.serving(root)) {
            String target = spelled.replace("URL", server.url()).replace("ROOT", root.toString());
            assertThatThrownBy(() -> read(server.url() + "/own/a.json/t", target, PLAIN))
                    .isInstanceOf(UnsupportedFeatureException.class);
            assertThat(server.requests()).noneMatch(request -> request.target().contains("/x"));
        }
    }

    @Test
    void aRemoteSetLearnsNothingOfTheDisk() {
        try (LoopbackServer server = LoopbackServer.serving(root)) {
            assertThatThrownBy(() -> read(server.url() + "/own/a.json/t", root + "/own/link/x", PLAIN))
                    .hasMessageContaining("--allow " + root.resolve("own/link") + " ");
        }
    }

    /// What precedes the `|icechunk:` of a location is a repository's URL.
    @Test
    void aLoginOrQueryIsNeverReadAsALocationOfItsOwn() throws IOException {
        try (LoopbackServer home = LoopbackServer.serving(root);
                LoopbackServer other = LoopbackServer.serving(root)) {
            String set = home.url() + "/own/a.json/t";
            read(set, home.url().replace("http://", other.url() + "|icechunk:@") + "/own/x", PLAIN);
            read(set, home.url() + "/own/x?|icechunk:", PLAIN);
            assertThat(other.requests()).isEmpty();
        }
    }

    private static LoopbackServer.Request last(LoopbackServer server) {
        return server.requests().getLast();
    }

    @Test
    void secretsGoOnlyWhereTheyWereMeantFor() throws IOException {
        try (LoopbackServer home = LoopbackServer.serving(root);
                LoopbackServer other = LoopbackServer.serving(root)) {
            String set = home.url().replace("//", "//me:word@") + "/own/a.json/t?sig=1";
            read(set, "x", WITH_HEADER);
            assertThat(last(home).target()).isEqualTo("/own/x?sig=1");
            assertThat(last(home).headers()).containsKeys("x-token", "authorization");

            read(set, home.url() + "/data/x", WITH_HEADER.withAllowed(home.url() + "/data"));
            assertThat(last(home).target()).isEqualTo("/data/x");
            assertThat(last(home).headers()).doesNotContainKey("authorization");

            String target = other.url() + "/data/x";
            assertThatThrownBy(() -> read(set, target, WITH_HEADER))
                    .hasMessageContaining("--allow " + other.url() + "/data ")
                    .hasMessageNotContainingAny("word", "sig=");
            assertThat(other.requests()).isEmpty();
            read(set, target, WITH_HEADER.withAllowed(other.url() + "/data?own=2"));
            assertThat(last(other).target()).isEqualTo("/data/x?own=2");
            assertThat(last(other).headers()).doesNotContainKeys("x-token", "authorization");

            read(target, WITH_HEADER.withAllowed(other.url()));
            assertThat(last(other).headers()).containsKey("x-token");
            read(target, WITH_HEADER.withAllowed(other.url()).withAllowed(home.url()));
            assertThat(last(other).headers()).doesNotContainKey("x-token");
        }
    }

    @Test
    void aForbiddenTargetIsNeverTakenForAbsent() throws IOException {
        try (LoopbackServer server = LoopbackServer.serving(root).quirks(LoopbackServer.Quirk.FORBIDS_ABSENT)) {
            StoreOptions options = PLAIN.withAllowed(server.url());
            assertThatThrownBy(() -> read(server.url() + "/gone", options)).hasMessageContaining("403");
            assertThatThrownBy(() -> read(server.url() + "/gone", options.withForbiddenAsAbsent(true)))
                    .hasMessageEndingWith("no such file");
        }
    }
}
