package io.zarrjet.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZipStoreTest extends StoreContract {
    private static final StoreOptions OPTIONS = StoreOptions.defaults().withSync(false);

    @TempDir
    Path folder;

    @Override
    protected Store create() {
        return open("");
    }

    @Override
    protected void settle() {
        store.close();
        store = create();
    }

    private Path file() {
        return folder.resolve("a.zip");
    }

    private Store open(String inside) {
        return Store.open(file() + inside, OPTIONS);
    }

    /// Has another program write the zip. The entry at index `i` holds `bytes(size + i)`.
    private void foreign(int method, Zip64Mode zip64, int size, String... names) throws IOException {
        try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(file())) {
            out.setUseZip64(zip64);
            out.setMethod(method);
            for (int i = 0; i < names.length; i++) {
                out.putArchiveEntry(new ZipArchiveEntry(names[i]));
                out.write(bytes(size + i));
                out.closeArchiveEntry();
            }
        }
        settle();
    }

    private void foreign(String... names) throws IOException {
        foreign(ZipEntry.STORED, Zip64Mode.AsNeeded, 100, names);
    }

    @ParameterizedTest
    @CsvSource({"0,Never", "8,Never", "0,Always", "8,Always"})
    void foreignEntriesAreReadAndSurviveARewrite(int method, Zip64Mode zip64) throws IOException {
        foreign(method, zip64, 70_000, "zarr.json", "c/é", "zarr.json", "gone");
        assertThat(get(store, "zarr.json")).isEqualTo(bytes(70_002));
        try (Snapshot value = store.open("c/é", ByteRange.NONE)) {
            assertThat(value.slice(69_000, 1001).toByteArray())
                    .isEqualTo(Arrays.copyOfRange(bytes(70_001), 69_000, 70_001));
        }
        plant("new", bytes(9));
        store.delete("gone", Condition.ALWAYS);
        settle();
        Map<String, byte[]> streamed = new HashMap<>();
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(file()));
                ZipFile indexed = new ZipFile(file().toFile())) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                streamed.put(entry.getName(), in.readAllBytes());
                assertThat(indexed.getInputStream(entry)).hasBinaryContent(streamed.get(entry.getName()));
            }
        }
        assertThat(streamed)
                .hasSize(3)
                .containsEntry("zarr.json", bytes(70_002))
                .containsEntry("c/é", bytes(70_001))
                .containsEntry("new", bytes(9));
    }

    @Test
    void moreEntriesThanAPlainZipCountsAreWritten() throws IOException {
        ByteSource empty = ByteSource.of(new byte[0]);
        IntStream.range(0, 66_000).forEach(i -> store.put("c/" + i, empty, Condition.ALWAYS));
        settle();
        assertThat(keys(store, "c/", true)).hasSize(66_000);
        try (ZipFile zip = new ZipFile(file().toFile())) {
            assertThat(zip.size()).isEqualTo(66_000);
        }
    }

    @Test
    void aZippedFolderOpensWithOrWithoutItsName() throws IOException {
        foreign("s.zarr/", "s.zarr/zarr.json", "s.zarr/g/zarr.json", "__MACOSX/s.zarr/._zarr.json");
        plant("added", bytes(1));
        settle();
        assertThat(keys(store, "", false)).containsExactlyInAnyOrder("zarr.json", "g/", "added");
        for (String inside : List.of("/g", "/s.zarr/g/")) {
            try (Store inner = open(inside)) {
                assertThat(get(inner, "zarr.json")).isEqualTo(bytes(102));
                assertThat(inner.parent().name()).isEqualTo("g");
                assertThat(get(inner.parent().store(), "zarr.json")).isEqualTo(bytes(101));
            }
        }
    }

    @Test
    void aLoneNodeThatWeWroteIsNotTakenForAZippedFolder() {
        try (Store inner = open("/g")) {
            put(inner, "zarr.json", 1, Condition.ALWAYS);
        }
        settle();
        assertThat(keys(store, "", true)).containsExactly("g/zarr.json");
    }

    @Test
    void namesThatLeaveTheRootAreNeverServed() throws IOException {
        foreign("../up", "/top", "a/../../b", "..\\back", "a//b", "./dot", "win\\dows");
        assertThat(keys(store, "", true)).containsExactlyInAnyOrder("dot", "win/dows");
        assertThat(keys(store, "", false)).containsExactlyInAnyOrder("dot", "win/");
    }

    @ParameterizedTest
    @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
    void damageGivesATypedErrorOrTheRightBytes(int method) throws IOException {
        foreign(method, Zip64Mode.Always, 40, "v");
        byte[] good = Files.readAllBytes(file());
        int errors = 0;
        for (int at = 0; at < good.length; at++) {
            byte[] bad = good.clone();
            bad[at] ^= (byte) 0x81;
            Files.write(file(), bad);
            try (Store damaged = create()) {
                for (String key : keys(damaged, "", true)) {
                    assertThat(get(damaged, key)).isEqualTo(bytes(40));
                }
                assertThat(keys(damaged, "", true)).as("byte %d", at).hasSize(1);
            } catch (CorruptDataException | UnsupportedFeatureException e) {
                assertThat(e).hasMessageContaining("a.zip");
                errors++;
            }
        }
        assertThat(errors).isGreaterThan(40);
        Files.write(file(), Arrays.copyOf(good, good.length - 5));
        assertThatThrownBy(this::create).hasMessageContaining("cut short");
    }

    @Test
    void theFileChangeTokenOnlyWhenAWriterCloses() throws IOException {
        settle();
        assertThat(folder).isEmptyDirectory();
        foreign("v");
        byte[] before = Files.readAllBytes(file());
        get(store, "v");
        store.delete("absent", Condition.ALWAYS);
        settle();
        plant("v", bytes(3));
        assertThat(file()).hasBinaryContent(before);
        store.close();
        assertThatThrownBy(() -> get(store, "v")).isInstanceOf(IllegalStateException.class);
        settle();
        assertThat(get(store, "v")).isEqualTo(bytes(3));
        assertThat(folder.toFile().list()).containsExactly("a.zip");
    }

    @Test
    void twoWritersOfDifferentKeysBothSucceed() throws IOException {
        foreign("old", "gone");
        plant("first", bytes(1));
        try (Store second = create()) {
            put(second, "second", 2, Condition.ALWAYS);
            second.delete("gone", Condition.ALWAYS);
        }
        assertThat(get(store, "gone")).isEqualTo(bytes(101));
        settle();
        assertThat(keys(store, "", true)).containsExactlyInAnyOrder("old", "first", "second");
        assertThat(get(store, "old")).isEqualTo(bytes(100));
    }

    @Test
    void aClashOnOneKeyFailsAndKeepsBothWritersWork() throws IOException {
        foreign("v");
        plant("v", bytes(1));
        try (Store second = create()) {
            put(second, "v", 2, Condition.ALWAYS);
        }
        assertThatThrownBy(store::close).hasMessageContainingAll("another writer changed v", "a.zip.conflict-");
        settle();
        assertThat(get(store, "v")).isEqualTo(bytes(2));
        try (Store aside = Store.open(
                folder.toFile()
                        .listFiles((_, name) -> name.contains("conflict"))[0]
                        .toString(),
                OPTIONS)) {
            assertThat(get(aside, "v")).isEqualTo(bytes(1));
        }
    }

    @Test
    void interruptingOneReaderSparesTheOthers() throws Exception {
        foreign(ZipEntry.STORED, Zip64Mode.AsNeeded, 1 << 20, "v");
        byte[] expected = bytes(1 << 20);
        for (int round = 0; round < 30; round++) {
            AtomicReference<Throwable> failure = new AtomicReference<>();
            Thread victim = Thread.ofPlatform()
                    .uncaughtExceptionHandler((_, e) -> failure.set(e))
                    .start(() -> {
                        for (Snapshot value; (value = store.open("v", ByteRange.NONE)) != null; ) {
                            value.slice(1, 1 << 19).toByteArray();
                        }
                    });
            assertThat(get(store, "v")).isEqualTo(expected);
            victim.interrupt();
            assertThat(get(store, "v")).isEqualTo(expected);
            victim.join();
            assertThat(failure.get()).isInstanceOf(CancellationException.class);
        }
    }

    @Test
    void aZipBehindHttpIsReadByRanges() throws IOException {
        foreign(ZipEntry.STORED, Zip64Mode.AsNeeded, 1 << 20, "zarr.json", "g/a", "g/b");
        try (LoopbackServer server = LoopbackServer.serving(folder);
                Store remote = Store.open(server.url() + "/a.zip/g?sig=1", OPTIONS)) {
            assertThat(remote.locate("a")).isEqualTo(server.url() + "/a.zip/g/a");
            assertThat(keys(remote, "", true)).containsExactly("a", "b");
            assertThat(server.requests()).hasSize(1);
            assertThat(get(remote, "a")).isEqualTo(bytes((1 << 20) + 1));
            assertThat(server.requests())
                    .hasSize(2)
                    .allMatch(request -> request.target().equals("/a.zip?sig=1"));
            server.clearLog();
            try (Snapshot value = remote.open("b", new ByteRange(5, 10))) {
                assertThat(value.slice(5, 10).toByteArray()).isEqualTo(Arrays.copyOfRange(bytes((1 << 20) + 2), 5, 15));
            }
            assertThat(server.bytesSent()).isEqualTo(30 + 10);
            assertThatThrownBy(() -> put(remote, "a", 1, Condition.ALWAYS)).hasMessageContaining("read-only");
            foreign("other");
            assertThatThrownBy(() -> get(remote, "a")).hasMessageContaining("has changed since it was opened");
        }
    }
}
