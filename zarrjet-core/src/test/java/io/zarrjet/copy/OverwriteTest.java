package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.KEEP;
import static io.zarrjet.copy.Fixtures.assertSame;
import static io.zarrjet.copy.Fixtures.copy;
import static io.zarrjet.copy.Fixtures.ints;
import static io.zarrjet.copy.Fixtures.keys;
import static io.zarrjet.copy.Fixtures.ramp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ChunkCache;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.npy.Npy;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Overwriting never deletes the source, also where only a server knows that two names are one place.
class OverwriteTest {
    private static final CopyOptions OVERWRITE =
            KEEP.withOverwrite(true).withStore(StoreOptions.defaults().withSync(false));

    @TempDir
    Path folder;

    private LoopbackServer server;

    @BeforeEach
    void serve() {
        server = LoopbackServer.serving(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void createTree(String name, int format) {
        try (ZarrGroup root = Zarr.createGroup(
                folder.resolve(name),
                ZarrOptions.readWrite().withZarrFormat(format).withSync(false))) {
            ints(9, 4).chunks(2, 2).create(root, "g/a").write(ramp(9, 4));
            ints(3).create(root, "b").write(ramp(3));
            root.createGroup("empty", Map.of("kept", true));
            root.consolidate();
        }
    }

    private void overwrite(String served, String destination) {
        try (ZarrCopy copy = ZarrCopy.open(
                server.url() + "/" + served, folder.resolve(destination).toString(), OVERWRITE)) {
            copy.run();
        }
    }

    private void assertRefused(String served, String destination, String message) {
        Store all = Store.open(folder.toString(), StoreOptions.defaults());
        List<String> before = keys(all);
        assertThatThrownBy(() -> overwrite(served, destination))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
        assertThat(keys(all)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"t, t", "t/g/a, t/g/a", "t/g/a, t", "t/g/a, t/g", "t, t/g", "t, t/g/a", "t, t/empty"})
    void aSourceAtOrInsideOrAroundTheDestinationIsKept(String served, String destination) {
        for (int format = 2; format <= 3; format++) {
            createTree(format + "/t", format);
            assertRefused(format + "/" + served, format + "/" + destination, "overlaps the source");
            assertSame(Zarr.openArray(folder.resolve(format + "/t/g/a")).read(), ramp(9, 4));
        }
    }

    @Test
    void aBucketIsRecognisedBehindAnyAddress() {
        SpyStore bucket = SpyStore.of(true);
        Fixtures.filled(ints(9, 4).chunks(2, 2), bucket);
        try (LoopbackServer front = LoopbackServer.serving(bucket);
                ZarrArray source = Zarr.openArray(front.url())) {
            assertThatThrownBy(() -> copy(source, bucket, OVERWRITE)).hasMessageContaining("overlaps the source");
            try (ZarrCopy copy = ZarrCopy.open(new SourceNode.Array(source), bucket, OVERWRITE)) {
                assertThatThrownBy(copy::run).hasMessageContaining("overlaps the source");
            }
        }
        assertSame(Zarr.openArray(bucket).read(), ramp(9, 4));
    }

    @Test
    void aFileInsideTheDestinationIsKept() throws IOException {
        createTree("t", 3);
        try (OutputStream out = Files.newOutputStream(folder.resolve("t/g/x.npy"))) {
            Npy.write(ramp(5), out);
        }
        assertRefused("t/g/x.npy", "t", "x.npy is no part of a Zarr, and may be the source");
        createTree("u", 3);
        createTree("u/inner.zip", 3);
        assertRefused("u/inner.zip", "u", "inner.zip is no part of a Zarr");
        overwrite("t/g/x.npy", "t/b");
        assertSame(Zarr.openArray(folder.resolve("t/b")).read(), ramp(5));
    }

    @Test
    void aZipFileIsNotWrittenOverItself() {
        createTree("t.zip", 3);
        assertRefused("t.zip/g/a", "t.zip", "may be the source");
        ints(7).create(folder.resolve("other")).write(ramp(7));
        overwrite("other", "t.zip");
        try (ZarrArray zipped = Zarr.openArray(folder.resolve("t.zip"))) {
            assertSame(zipped.read(), ramp(7));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 403, 200})
    void aTwinElsewhereIsReplacedWhateverTheServerSaysOfAbsentKeys(int status) {
        createTree("t", 3);
        createTree("twin", 3);
        server.intercept(request -> request.key().contains("marker")
                ? new LoopbackServer.Response(status, Map.of(), new byte[] {'?'})
                : null);
        overwrite("t/g/a", "twin");
        assertSame(Zarr.openArray(folder.resolve("twin")).read(), ramp(9, 4));
        assertThat(keys(Zarr.open(folder.resolve("twin")).store())).hasSize(11);
    }

    @Test
    void aSourceBehindALinkInTheDestinationDoesNotTurnIntoFillValues() throws IOException {
        createTree("t", 3);
        createTree("view", 3);
        Files.createSymbolicLink(folder.resolve("view/link"), folder.resolve("t/g/a"));
        assertThatThrownBy(() -> overwrite("view/link", "view")).isInstanceOf(NodeNotFoundException.class);
        assertSame(Zarr.openArray(folder.resolve("t/g/a")).read(), ramp(9, 4));
    }

    @Test
    void aSelectionIsNotCopiedOverItsArray() {
        Store store = Store.open(folder.resolve("a").toString(), OVERWRITE.store());
        ZarrArray array = Fixtures.filled(ints(9, 4).chunks(2, 2), store);
        try (ZarrArray served = Zarr.openArray(server.url() + "/a")) {
            for (ZarrArray source : List.of(array, served)) {
                assertThatThrownBy(() -> {
                            try (ZarrCopy copy =
                                    ZarrCopy.open(new SourceNode.Array(source.select(":5")), store, OVERWRITE)) {
                                copy.run();
                            }
                        })
                        .hasMessageContaining("overlaps the source");
            }
        }
        assertSame(array.read(), ramp(9, 4));
    }

    @Test
    void aCacheForgetsTheChunksThatWereDeleted() {
        Store store = Store.memory();
        Fixtures.filled(ints(4).chunks(2), store);
        ZarrOptions cached = ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(1 << 20));
        assertSame(Zarr.openArray(store, cached).read(), ramp(4));
        copy(ints(4).chunks(2).create(Store.memory()), store, OVERWRITE);
        assertThat(Zarr.openArray(store, cached).read().toIntArray()).containsExactly(7, 7, 7, 7);
    }
}
