package io.zarrjet.store.file;

import static io.zarrjet.store.StoreContract.get;
import static io.zarrjet.store.StoreContract.keys;
import static io.zarrjet.store.StoreContract.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.StoreException;
import io.zarrjet.nd.DataType;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.zip.ZipStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Names and paths on the disks of Windows and macOS, in folders, zip files and copies.
@Timeout(300)
class ForeignNamesTest {
    private static final String COMPOSED = "\u00e9t\u00e9";
    private static final String DECOMPOSED = "e\u0301te\u0301";

    /// A disk, a name, and another that the disk takes for the same.
    static Stream<Arguments> twins() {
        return Stream.of(
                Arguments.of(SimulatedDisk.WINDOWS, "T", "t"),
                Arguments.of(SimulatedDisk.WINDOWS, "c", "C"),
                Arguments.of(SimulatedDisk.WINDOWS, "C", "c"),
                Arguments.of(SimulatedDisk.MACOS, "t2m", "T2m"),
                Arguments.of(SimulatedDisk.MACOS, COMPOSED, DECOMPOSED),
                Arguments.of(SimulatedDisk.APFS, DECOMPOSED, COMPOSED),
                Arguments.of(SimulatedDisk.APFS, "\uac00", "\u1100\u1161"));
    }

    @ParameterizedTest
    @MethodSource("twins")
    void noChangeToAKeyReachesItsTwin(SimulatedDisk disk, String name, String twin) {
        Store store = store(disk.folder());
        List<String> stored = List.of(name + "/0/1", "a/" + name);
        stored.forEach(key -> put(store, key, 3, Condition.ALWAYS));

        for (String key : List.of(twin + "/0/1", "a/" + twin)) {
            assertRefused(() -> put(store, key, 4, Condition.ALWAYS));
            assertRefused(() -> put(store, key, 4, Condition.IF_ABSENT));
            assertRefused(() -> store.delete(key, Condition.ALWAYS));
            assertRefused(() -> store.append(key));
        }
        assertRefused(() -> put(store, twin + "/new/zarr.json", 4, Condition.ALWAYS));
        assertRefused(() -> store.deleteAll(twin + "/"));
        assertRefused(() -> store.deleteAllBut(twin + "/0/", _ -> false));

        assertThat(keys(store, "", true)).containsExactlyInAnyOrderElementsOf(stored);
        assertThat(keys(store, name + "/", false)).containsExactly(name + "/0/");
        stored.forEach(key -> assertThat(get(store, key)).isEqualTo(StoreContract.bytes(3)));
    }

    @ParameterizedTest
    @MethodSource("twins")
    void aNodeIsNotReplacedExtendedOrDeletedAsItsTwin(SimulatedDisk disk, String name, String twin) {
        for (int format = 2; format <= 3; format++) {
            Path folder = disk.folder();
            ZarrGroup group = Zarr.createGroup(folder, ZarrOptions.readWrite().withZarrFormat(format));
            addArray(group, name, 1);
            group.createGroup("g/" + name);

            var overwriting = Zarr.newArray(DataType.INT8, 2).zarrFormat(format).overwrite(true);
            assertRefused(() -> overwriting.create(group, twin));
            // Else the path has been respelled before Zarrjet sees it.
            if (folder.resolve(twin).toString().endsWith(twin)) {
                assertRefused(() -> overwriting.create(folder.resolve(twin)));
            }
            assertRefused(() -> overwriting.create(group, "g/" + twin + "/x"));
            assertRefused(() -> group.array(twin).fill(":", 2));
            assertRefused(() -> group.delete(twin));

            assertThat(group.walk()).containsOnlyKeys(name, "g", "g/" + name);
            assertHolds(group.array(name), 1);
        }
    }

    @ParameterizedTest
    @MethodSource("twins")
    void aCopyOfTwinsFailsInAFolderAndIsWholeInAZip(SimulatedDisk disk, String name, String twin) {
        ZarrGroup source = Zarr.createGroup(Store.memory());
        addArray(source, name, 1);
        addArray(source, twin, 2);
        Path folder = disk.folder();

        assertRefused(() -> copy(source, store(folder), false));
        assertThat(folder.resolve("zarr.json")).doesNotExist();

        Path zip = folder.resolveSibling("both.zip");
        try (Store zipped = zip(zip)) {
            copy(source, zipped, false);
        }
        try (Store zipped = zip(zip)) {
            assertHolds(Zarr.openGroup(zipped).array(name), 1);
            assertHolds(Zarr.openGroup(zipped).array(twin), 2);
            assertRefused(() -> copy(Zarr.openGroup(zipped), store(folder.resolveSibling("out")), false));
        }
    }

    @Test
    void ofTwoWritersWhoMakeTwinsAtOnceOneIsRefused() {
        for (int round = 0; round < 50; round++) {
            Store store = store(SimulatedDisk.WINDOWS.folder());
            List<String> twins = round % 2 == 0 ? List.of("T/0", "t/1") : List.of("README", "readme");
            AtomicInteger written = new AtomicInteger();
            StoreContract.inParallel(2, i -> {
                try {
                    put(store, twins.get(i), i, Condition.ALWAYS);
                    written.incrementAndGet();
                } catch (StoreException e) {
                    assertThat(e).hasMessageContaining("cannot tell");
                }
            });
            assertThat(written).hasValue(1);
            String key = keys(store, "", true).getFirst();
            assertThat(get(store, key)).hasSize(twins.indexOf(key));
        }
    }

    @Test
    void aNameIsFreeForItsTwinOnceItIsDeleted() {
        ZarrGroup group = Zarr.createGroup(SimulatedDisk.WINDOWS.folder());
        addArray(group, "T", 1);
        ZarrArray deleted = group.array("T");
        group.delete("T");
        addArray(group, "t", 2);
        assertThat(group.childNames()).containsExactly("t");
        assertRefused(() -> group.delete("T"));
        assertRefused(() -> deleted.fill(":", 3));
        assertHolds(group.array("t"), 2);
    }

    @Test
    void aLinkIsKnownByItsOwnNameAndNotItsTargets() throws IOException {
        Path folder = Files.createDirectories(SimulatedDisk.MACOS.folder());
        Files.createSymbolicLink(folder.resolve("T"), Files.createDirectory(folder.resolveSibling("t")));
        assertThat(put(store(folder), "T/0", 1, Condition.ALWAYS)).isTrue();
        assertRefused(() -> put(store(folder), "t/0", 2, Condition.ALWAYS));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void twinsStayApartWhereTheDiskCanTellThem(@TempDir Path folder) {
        ZarrGroup group = Zarr.createGroup(folder, ZarrOptions.readWrite().withSync(false));
        addArray(group, "T", 1);
        addArray(group, "t", 2);
        group.array("T").fill(":", 3);
        group.delete("t");
        assertThat(group.childNames()).containsExactly("T");
        assertHolds(group.array("T"), 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aux",
                "NUL",
                "con.txt",
                "Com1",
                "lpt9.a.b",
                "a.",
                "a ",
                "...",
                "a:b",
                "C:",
                "C:\\x",
                "..\\x",
                "\\x",
                "a*",
                "a?",
                "a|b",
                "<a>",
                "a\"b",
                "a\tb"
            })
    void windowsRefusesANameThatIsNoFilesButAZipHoldsIt(String name) {
        ZarrGroup source = Zarr.createGroup(Store.memory());
        addArray(source, name, 1);
        Path folder = SimulatedDisk.WINDOWS.folder();
        Store store = store(folder);
        for (ThrowingCallable change : List.<ThrowingCallable>of(
                () -> put(store, name, 1, Condition.ALWAYS),
                () -> put(store, "g/" + name + "/0", 1, Condition.ALWAYS),
                () -> store.deleteAll(name + "/"),
                () -> copy(source, store(folder.resolveSibling("copy")), false))) {
            assertThatThrownBy(change)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("cannot be a file name here");
        }
        assertThat(folder).doesNotExist();

        try (Store zipped = zip(folder.resolveSibling("a.zip"))) {
            copy(source, zipped, false);
        }
        try (Store zipped = zip(folder.resolveSibling("a.zip"))) {
            assertHolds(Zarr.openGroup(zipped).array(name), 1);
        }
    }

    @Test
    void windowsTakesNamesThatOnlyResembleADevices() {
        Store store = store(SimulatedDisk.WINDOWS.folder());
        List<String> names = List.of("auxiliary", "com10", "null", "a.con", "a b", "a..b");
        names.forEach(name -> put(store, name, 1, Condition.ALWAYS));
        assertThat(keys(store, "", true)).containsExactlyInAnyOrderElementsOf(names);
    }

    @ParameterizedTest
    @ValueSource(strings = {"C:\\", "C:\\a\\b.zarr", "d:/a/b.zarr", "\\\\server\\share\\a.zarr", "a\\b.zarr"})
    void keysHaveSlashesUnderEveryKindOfWindowsPath(String root) {
        Path folder = SimulatedDisk.WINDOWS.folder().getFileSystem().getPath(root);
        addArray(Zarr.createGroup(folder), "g/x", 1);
        Zarr.openGroup(folder, ZarrOptions.readWrite()).consolidate();
        Zarr.openArray(folder.resolve("g\\x"), ZarrOptions.readWrite()).resize(9);

        Store store = store(folder);
        assertThat(Zarr.openGroup(folder).array("g/x").shape()).containsExactly(9);
        assertThat(keys(store, "g/x/", true)).containsExactlyInAnyOrder("g/x/zarr.json", "g/x/c/0", "g/x/c/1");
        assertThat(store.identity("g/x/")).doesNotContain("\\").endsWith("/g/x");
        assertThat(folder.getFileSystem().getPath(store.locate("g/x/c/0"))).isRegularFile();
    }

    @ParameterizedTest
    @EnumSource
    void aTreeIsCopiedAndRechunkedButNotOverItselfByAnotherSpelling(SimulatedDisk disk) {
        Path folder = disk.folder();
        ZarrGroup source = Zarr.createGroup(folder);
        addArray(source, "g/" + COMPOSED, 1);
        for (int times = 0; times < 2; times++) {
            copy(source, store(folder.resolveSibling("copy")), true);
        }
        assertHolds(Zarr.openGroup(folder.resolveSibling("copy")).array("g/" + COMPOSED), 1);

        for (String same : List.of("ROOT", "ROOT/G", "Root/new")) {
            assertThatThrownBy(() -> copy(source, store(folder.resolveSibling(same)), true))
                    .hasMessageContaining("overlaps the source");
        }
        assertHolds(source.array("g/" + COMPOSED), 1);
    }

    @Test
    void twoFileSystemsWithTheSamePathsShareNoCache() {
        assertThat(store(SimulatedDisk.WINDOWS.folder()).cacheScope())
                .isNotEqualTo(store(SimulatedDisk.WINDOWS.folder()).cacheScope());
    }

    private static Store store(Path folder) {
        return new FileStore(folder, StoreOptions.defaults());
    }

    private static Store zip(Path file) {
        return ZipStore.remote(store(file.getParent()), file.getFileName().toString(), "");
    }

    private static void addArray(ZarrGroup group, String path, int value) {
        Zarr.newArray(DataType.INT32, 4).chunks(2).create(group, path).fill(":", value);
    }

    private static void copy(ZarrGroup source, Store destination, boolean overwrite) {
        try (ZarrCopy copy = ZarrCopy.open(
                source, destination, CopyOptions.defaults().withChunks(3).withOverwrite(overwrite))) {
            copy.run();
        }
    }

    private static void assertHolds(ZarrArray array, int value) {
        assertThat(array.read().toIntArray()).containsExactly(value, value, value, value);
    }

    private static void assertRefused(ThrowingCallable change) {
        assertThatThrownBy(change).isInstanceOf(StoreException.class).hasMessageContaining("cannot tell");
    }
}
