package io.zarrjet.icechunk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.join.Concatenation;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Against repositories of both versions that the official library wrote: see `samples.cjs`.
@ParameterizedClass
@ValueSource(strings = {"v1", "v2"})
class IcechunkTest {
    private static final int HEADER_BYTES = 39;

    private final String version;

    @TempDir
    Path folder;

    private Path repo;
    private ZarrOptions options = ZarrOptions.readOnly();

    IcechunkTest(String version) {
        this.version = version;
    }

    @BeforeEach
    void copySample() throws IOException, URISyntaxException {
        Path sample = Path.of(IcechunkTest.class.getResource(version).toURI());
        repo = folder.resolve("r");
        try (Stream<Path> files = Files.walk(sample)) {
            for (Path file : files.toList()) {
                Files.copy(file, repo.resolve(sample.relativize(file).toString()));
            }
        }
    }

    private byte[] read(String location, String selection) {
        try (OpenedSource source = Sources.open(location, options);
                NdArray values = ((ZarrArray) source.array()).read(Selection.parse(selection))) {
            return values.segment().toArray(ValueLayout.JAVA_BYTE);
        }
    }

    private byte[] read(String tail) {
        return read(repo + tail, "...");
    }

    private List<Revision> history(String tail) {
        return History.of(repo + tail, StoreOptions.defaults()).revisions();
    }

    private static List<String> requested(LoopbackServer server, String folder) {
        return server.requests().stream()
                .map(LoopbackServer.Request::key)
                .filter(key -> key.startsWith("r/" + folder + "/"))
                .toList();
    }

    @Test
    void pathsLeadToNativeInlineShardedAndAbsentChunks() {
        assertThat(read(repo + "/sea/t", "::3, ::4")).containsExactly(0, 20, 40, 200, 80, 7);
        assertThat(read("/chunks")).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(read("/scalar")).containsExactly(42);
        assertThat(read("/sharded")).containsExactly(4, 5, 6, 7, 0, 1, 2, 3);
        assertThatThrownBy(() -> read("/see")).hasMessageContainingAll("no member \"see\"", "\"sea\"");
    }

    @Test
    void aVersionIsATagABranchOrAnId() {
        String first = history("|icechunk://tag.first").getFirst().id();
        for (String name : List.of("tag.first", "branch.draft", first)) {
            assertThat(read(repo + "|icechunk://" + name + "/sea/t", "3, 4")).containsExactly(60);
        }
        assertThat(read("|icechunk://branch.draft/chunks")).startsWith(50, 51);
        try (ZarrArray array = Zarr.openArray(repo + "|icechunk://branch.main/sea/t")) {
            assertThat(array.chunks().stored()).hasSize(5);
        }
        assertThatThrownBy(() -> read("|icechunk://tag.gone/sea/t"))
                .hasMessageEndingWith("\"branch.draft\", \"branch.main\", \"tag.first\"");
    }

    @Test
    void theHistoryHasEverySnapshotAndName() {
        List<Revision> all = history("");
        assertThat(all.stream().map(each -> each.message() + each.branches() + each.tags()))
                .containsExactly(
                        "Second[main][]", "Draft[draft][]", "First\nand more[][first]", "Repository initialized[][]");
        assertThat(all.stream().map(Revision::parent))
                .containsExactly(all.get(2).id(), all.get(2).id(), "1CECHNKREP0F1RSTCMT0", null);
        assertThat(history("|icechunk://branch.draft")).hasSize(3);
    }

    @Test
    void aPinnedLocationNeedsNoBranch() {
        String main = history("").getFirst().id();
        for (String tail : List.of("/sea/t", "|icechunk://branch.main/sea/t")) {
            try (OpenedSource source = Sources.open(repo + tail)) {
                assertThat(source.pinnedLocation()).isEqualTo(repo + "|icechunk://" + main + "/sea/t");
            }
        }
    }

    @Test
    void oneChunkLoadsOneManifest() {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThat(read(server.url() + "/r/sea/t?sig=1", "4, 5")).containsExactly(205);
            assertThat(requested(server, "manifests")).hasSize(1);
            assertThat(requested(server, "chunks")).hasSize(1);
        }
    }

    @Test
    void aDifferenceReadsOnlyChunksWhoseReferencesDiffer() {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                OpenedSource old = Sources.open(server.url() + "/r|icechunk://tag.first/sea/t");
                OpenedSource draft = Sources.open(server.url() + "/r|icechunk://branch.draft/sea/t");
                OpenedSource now = Sources.open(server.url() + "/r/sea/t")) {
            assertThat(Difference.first(old.array(), draft.array())).isNull();
            assertThat(requested(server, "chunks")).isEmpty();
            assertThat(Difference.first(old.array(), now.array()).index()).containsExactly(3L, 4L);
            assertThat(requested(server, "chunks")).hasSize(2);
        }
    }

    @Test
    void virtualChunksAreConfinedAndChecked() {
        byte[] counting = new byte[256];
        IntStream.range(0, 256).forEach(i -> counting[i] = (byte) i);
        Map<String, String> headers =
                new ConcurrentHashMap<>(Map.of("ETag", "\"one\"", "Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT"));
        try (LoopbackServer bucket = LoopbackServer.serving(folder)
                .intercept(request -> request.key().matches("a b\\.bin|some/long/folder/part-\\d+\\.bin")
                        ? new LoopbackServer.Response(200, headers, counting)
                        : null)) {
            StoreOptions store = StoreOptions.defaults().withProperty(SampleBucket.SERVER, bucket.url());
            options = options.withStore(store);
            assertThatThrownBy(() -> read("/tagged")).hasMessageContaining("--allow tigris://samples/ ");
            assertThat(bucket.requests()).isEmpty();

            options = options.withStore(store.withAllowed("tigris://samples/"));
            assertThat(read("/tagged")).containsExactly(10, 11, 12, 13);
            assertThat(read("/dated")).containsExactly(20, 21, 22, 23);
            assertThat(read("/many")).isEqualTo(Arrays.copyOf(counting, 200));
            if (version.equals("v2")) {
                assertThat(read("/relative")).containsExactly(30, 31, 32, 33);
            }
            assertThatThrownBy(() -> read("/beyond")).hasMessageContainingAll("beyond/c/0: ", "only 256 bytes");
            assertThatThrownBy(() -> read("/lost")).hasMessageContainingAll("lost/c/0: ", "lost.bin: there is no");

            headers.putAll(Map.of("ETag", "\"two\"", "Last-Modified", "Wed, 01 Jan 2020 00:00:01 GMT"));
            assertThatThrownBy(() -> read("/tagged")).hasMessageContainingAll("tagged/c/0: ", "has changed");
            assertThatThrownBy(() -> read("/dated")).hasMessageContainingAll("dated/c/0: ", "has changed");
            headers.clear();
            assertThatThrownBy(() -> read("/tagged")).hasMessageContaining("does not tell the file's ETag");
        }
    }

    private List<Path> files(String name) throws IOException {
        try (Stream<Path> files = Files.list(repo.resolve(name))) {
            return files.toList();
        }
    }

    @Test
    void aMissingChunkOrManifestIsNeverFill() throws IOException {
        for (String name : List.of("chunks", "manifests", "snapshots")) {
            for (Path file : files(name)) {
                Files.delete(file);
            }
            assertThatThrownBy(() -> read("/sea/t"))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining(name + "/");
        }
    }

    /// The format has no checksum, so a changed bit may go unnoticed where it does no harm.
    @Test
    void aDamagedManifestIsNamed() throws IOException {
        Path manifest;
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            read(server.url() + "/r/sea/t", "0, 0");
            manifest = folder.resolve(requested(server, "manifests").getFirst());
        }
        byte[] whole = Files.readAllBytes(manifest);
        for (int length : new int[] {0, 20, HEADER_BYTES, whole.length / 2, whole.length - 1}) {
            Files.write(manifest, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> read("/sea/t")).hasMessageStartingWith(manifest + ": the manifest is damaged");
        }
        for (int at = HEADER_BYTES - 3; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << at % 8);
            Files.write(manifest, changed);
            try {
                assertThat(read(repo + "/sea/t", ":3:2, ::4")).as("byte " + at).containsExactly(0, 20, 8, 28);
            } catch (ZarrException e) {
                assertThat(e.location()).startsWith(repo.toString());
            }
        }
    }

    @Test
    void writesAreRefused() {
        for (String tail : List.of("/sea/t", "|icechunk://branch.main/sea/t")) {
            assertThatThrownBy(() -> Zarr.openArray(repo + tail, ZarrOptions.readWrite())
                            .write(NdArray.scalar(DataType.UINT8, 1)))
                    .hasMessageContaining("is read-only");
            assertThatThrownBy(() -> Zarr.createGroup(repo + tail + "2")).hasMessageContaining("read-only");
            assertThatThrownBy(() -> ZarrCopy.open(repo + "/chunks", repo + tail + "2", CopyOptions.defaults()))
                    .hasMessageContaining("read-only");
        }
        assertThat(repo.resolve("sea")).doesNotExist();
    }

    @Test
    void aWriteIntoARemoteRepositoryIsRefusedAsSuch() {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            String refusal = "an Icechunk repository is read-only, and " + server.url() + "/r";
            assertThatThrownBy(() -> Zarr.openArray(server.url() + "/r/sea/t?sig=1", ZarrOptions.readWrite()))
                    .hasMessageContaining(refusal)
                    .hasMessageNotContaining("sig=1");
            assertThatThrownBy(() -> Zarr.open(server.url() + "/r/", ZarrOptions.readWrite()))
                    .hasMessageContaining(refusal);
        }
    }

    @Test
    void aRemotePathFindsItsRepositoryWithoutAskingOtherFormats() {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                OpenedSource source = Sources.open(server.url() + "/r/sea/t")) {
            assertThat(source.location()).isEqualTo(server.url() + "/r/sea/t");
            assertThat(server.requests().stream().map(LoopbackServer.Request::key))
                    .noneMatch(key -> key.endsWith("attributes.json"))
                    .containsOnlyOnce("r/repo");
            assertThat(requested(server, "snapshots")).hasSize(1);
        }
    }

    @Test
    void aRefusedLoginIsNotTakenForAnAbsentRepository() {
        try (LoopbackServer server = LoopbackServer.serving(folder).intercept(_ -> LoopbackServer.Response.of(403))) {
            assertThatThrownBy(() -> Sources.open(server.url() + "/r|icechunk://tag.first"))
                    .isInstanceOf(PermissionDeniedException.class);
        }
    }

    @Test
    void everyPartOfAJoinStaysOnItsSnapshot() {
        String main = history("").getFirst().id();
        String draft = history("|icechunk://branch.draft").getFirst().id();
        Path relative = Path.of("").toAbsolutePath().relativize(repo);
        SourceRecipe.Step named = (source, _) -> Derivation.of(
                new SourceNode.Group(
                        Map.of(), Map.of("t", new SourceNode.Array(source.array(), Map.of(), List.of("time", "x")))),
                "named");
        List<SourceRecipe> parts = Stream.of(repo + "/sea/t", relative + "|icechunk://branch.draft/sea/t")
                .map(location -> SourceRecipe.of(location).then(named))
                .toList();
        assertThat(Concatenation.of(parts, "time", options).parts())
                .extracting(SourceRecipe::location)
                .containsExactly(
                        repo + "|icechunk://" + main + "/sea/t",
                        relative.toAbsolutePath() + "|icechunk://" + draft + "/sea/t");
    }

    /// Gives the array `/scalar` another path, in a string at the end of the snapshot of `main`.
    private void moveScalar(String path) throws IOException {
        Path snapshot = repo.resolve("snapshots/" + history("").getFirst().id());
        byte[] file = Files.readAllBytes(snapshot);
        byte[] body = Zstd.decompress(Arrays.copyOfRange(file, HEADER_BYTES, file.length), 1 << 16);
        int old = new String(body, StandardCharsets.ISO_8859_1).indexOf("/scalar") - Integer.BYTES;
        ByteBuffer moved = ByteBuffer.allocate(body.length + Integer.BYTES + path.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(body)
                .putInt(path.length())
                .put(path.getBytes(StandardCharsets.US_ASCII));
        for (int at = 0; at < old; at += Integer.BYTES) {
            if (at + moved.getInt(at) == old) {
                moved.putInt(at, body.length - at);
            }
        }
        file[HEADER_BYTES - 1] = 0;
        Files.write(snapshot, Arrays.copyOf(file, HEADER_BYTES));
        Files.write(snapshot, moved.array(), StandardOpenOption.APPEND);
    }

    @Test
    void aNodeMayLieAtTheDeepestLevel() throws IOException {
        String path = "/g".repeat(256);
        moveScalar(path);
        assertThat(read("|icechunk://branch.main" + path)).containsExactly(42);
    }

    @ParameterizedTest
    @CsvSource({"257, 1, more than 256 levels", "1000000, 1, more than 256 levels", "256, 4000, limit of 64 MiB"})
    void aPathThatImpliesTooManyGroupsIsRefused(int levels, int nameLength, String problem) throws IOException {
        moveScalar(("/" + "g".repeat(nameLength)).repeat(levels));
        assertThatThrownBy(() -> read("|icechunk://branch.main/sea/t"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("snapshots", problem);
    }
}
