package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
    private static ZarrOptions format(int zarrFormat) {
        return ZarrOptions.readWrite().withZarrFormat(zarrFormat).withSync(false);
    }

    private static ArrayBuilder small() {
        return Zarr.newArray(DataType.INT16, 4, 6).chunks(2, 3);
    }

    private static Map<String, Object> describe(ZarrGroup group) {
        Map<String, Object> nodes = new LinkedHashMap<>();
        nodes.put("", group.attributes());
        group.walk()
                .forEach((path, node) -> nodes.put(
                        path, List.of(node.attributes(), node instanceof ZarrArray ? node.metadata() : "group")));
        return nodes;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void groupsOnTheWayAreCreatedAndDeletingSparesSimilarNames(int zarrFormat) {
        WatchedStore store = new WatchedStore().with("litter/file", "x");
        ZarrGroup root = Zarr.createGroup(store, format(zarrFormat));
        small().create(root, "a/b/c");
        small().create(root, "aa");
        root.createGroup("a..b");
        assertThat(root.walk().keySet()).containsExactly("a", "a/b", "a/b/c", "a..b", "aa");
        assertThat(root.group("a").array("b/c").path()).isEqualTo("a/b/c");
        assertThat(root.delete("a")).isTrue();
        assertThat(root.delete("litter")).isFalse();
        assertThat(root.childNames()).containsExactly("a..b", "aa");
        assertThat(store.keys()).contains("litter/file").noneMatch(key -> key.startsWith("a/"));
        assertThatThrownBy(() -> root.createGroup("aa/x")).isInstanceOf(NodeExistsException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "..", "a/../../b", "a//b", "zarr.json", "__x", ".zarrjet-copy.json"})
    void aPathThatLeavesTheGroupOrIsReservedIsRefused(String path) {
        ZarrGroup root = Zarr.createGroup(Store.memory());
        assertThatThrownBy(() -> root.createGroup(path)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aConsolidatedHierarchyTakesOneRequestAndNoListing(int zarrFormat) {
        WatchedStore store = new WatchedStore();
        ZarrGroup root = Zarr.createGroup(store, format(zarrFormat));
        small().attributes(Map.of("unit", "m")).create(root, "g/a");
        root.createGroup("g-x");
        root.consolidate();
        Map<String, Object> expected = describe(root);
        store.listable = false;
        store.requests.clear();
        assertThat(describe(Zarr.openGroup(store, format(zarrFormat).withWritable(false))))
                .isEqualTo(expected);
        assertThat(store.requests).hasSize(1);
        assertThat(root.childNames()).containsExactly("g", "g-x");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everyChangeRefreshesTheCopiesAboveEvenPastTheStoresRoot(int zarrFormat, @TempDir Path folder) {
        ZarrOptions options = format(zarrFormat);
        ZarrGroup root = Zarr.createGroup(folder, options);
        root.createGroup("g").consolidate();
        root.consolidate();
        List<Runnable> changes = List.of(
                () -> small().options(options).create(folder.resolve("g/a")),
                () -> Zarr.openArray(folder.resolve("g/a"), options).node().resize(_ -> new long[] {9, 9}),
                () -> Zarr.open(folder.resolve("g/a"), options).updateAttributes(Map.of("k", 1)),
                () -> small().create(root, "g/x/y/z"),
                () -> root.group("g").updateAttributes(Map.of("k", 2)),
                () -> root.setAttributes(Map.of("k", 3)),
                () -> small().overwrite(true).create(root, "g/x"),
                () -> Zarr.openGroup(folder.resolve("g"), options).delete("a"),
                () -> small().zarrFormat(5 - zarrFormat).overwrite(true).create(folder.resolve("g/x")));
        for (Runnable change : changes) {
            change.run();
            for (Path group : List.of(folder, folder.resolve("g"))) {
                Map<String, Object> own = describe(Zarr.openGroup(group, options));
                if (change.equals(changes.getLast())) {
                    own.keySet().removeIf(path -> path.endsWith("x"));
                }
                assertThat(describe(Zarr.openGroup(group))).isEqualTo(own);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2,true", "3,true", "2,false", "3,false"})
    void concurrentUpdatersLoseNothing(int zarrFormat, boolean locks, @TempDir Path folder) throws Exception {
        Store store = locks ? Store.open(folder.toString(), format(3).store()) : new WatchedStore();
        ZarrGroup root = Zarr.createGroup(store, format(zarrFormat));
        Zarr.newArray(DataType.INT8, 0).chunks(2).create(root, "a");
        root.consolidate();
        try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
            List<Future<?>> tasks = new ArrayList<>();
            for (int i = 0; i < 24; i++) {
                String name = "n" + i;
                tasks.add(pool.submit(() -> {
                    ZarrArray array = root.array("a");
                    array.updateAttributes(Map.of(name, true));
                    array.node().resize(shape -> new long[] {shape[0] + 1});
                    root.createGroup("shared/" + name);
                }));
            }
            for (Future<?> task : tasks) {
                task.get();
            }
        }
        ZarrGroup copies = Zarr.openGroup(store);
        assertThat(copies.array("a").attributes()).hasSize(24);
        assertThat(copies.array("a").metadata()).containsEntry("shape", List.of(24L));
        assertThat(copies.group("shared").childNames()).hasSize(24);
    }

    @Test
    void aChildThatCannotBeOpenedLeavesItsSiblingsReadable() {
        String array = "{'zarr_format':2,'shape':[1],'chunks':[1],'dtype':'%s','filters':[{'id':'pickle'}]}";
        WatchedStore store = new WatchedStore()
                .with(".zgroup", "{'zarr_format':2}")
                .with("odd/.zarray", array.formatted("<f16"))
                .with("pickled/.zarray", array.formatted("|O"))
                .with("pickled/.zattrs", "{'k':1}");
        Zarr.openGroup(store, ZarrOptions.readWrite()).consolidate();
        ZarrGroup root = Zarr.openGroup(store);
        List<String> failed = new ArrayList<>();
        assertThat(root.walk((path, _) -> failed.add(path)).get("pickled").attributes())
                .containsEntry("k", 1L);
        assertThat(failed).containsExactly("odd");
        assertThat(root.childNames()).containsExactly("odd", "pickled");
        assertThatThrownBy(root::children).hasMessageContainingAll("odd/.zarray", "<f16");
    }

    @Test
    void namesInCopiesNeverLeaveTheGroup() {
        String group = "{'zarr_format':3,'node_type':'group'}";
        WatchedStore store = new WatchedStore().with("zarr.json", """
                {'zarr_format':3,'node_type':'group','consolidated_metadata':
                 {'kind':'inline','metadata':{'../up':%s,'in':%s}}}""".formatted(group, group));
        assertThat(Zarr.openGroup(store).walk()).containsOnlyKeys("in");
    }

    @Test
    void overwritingIsExplicitAndSparesAFolderThatIsNoZarr() {
        WatchedStore documents = new WatchedStore().with("thesis.tex", "x");
        assertThatThrownBy(() -> small().overwrite(true).create(documents)).isInstanceOf(NodeExistsException.class);
        assertThatThrownBy(() -> Zarr.overwriteGroup(documents, format(3))).isInstanceOf(NodeExistsException.class);
        assertThat(documents.keys()).containsExactly("thesis.tex");

        WatchedStore store = new WatchedStore();
        small().zarrFormat(2).create(store);
        assertThatThrownBy(() -> small().create(store)).isInstanceOf(NodeExistsException.class);
        assertThatThrownBy(() -> small().filters(CodecSpec.of("nameless"))
                        .overwrite(true)
                        .create(store))
                .isInstanceOf(UnsupportedFeatureException.class);
        assertThat(store.keys()).containsExactly(".zarray", ".zattrs");
    }

    @Test
    void aKillAtAnyStepOfAnOverwriteLeavesTheOldArrayOrNoneAndTheNextOneWorks() {
        ArrayBuilder next = small().fillValue(9).overwrite(true);
        int kills = 0;
        for (boolean done = false; !done; ) {
            WatchedStore store = new WatchedStore();
            Map<String, Object> old = small().create(store).metadata();
            store.with("c/0/0", "x").with("c/1/1", "x").with("é", "sorts last").changesLeft = kills;
            try {
                next.create(store);
                done = true;
            } catch (StoreException killed) {
                kills++;
                store.changesLeft = Integer.MAX_VALUE;
                if (store.text("zarr.json") != null) {
                    assertThat(Zarr.open(store).metadata()).isEqualTo(old);
                    assertThat(store.keys()).contains("c/0/0", "c/1/1");
                }
                next.create(store);
            }
            assertThat(store.keys()).containsExactly("zarr.json");
        }
        assertThat(kills).isGreaterThan(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void deletingOrOverwritingALinkedMemberSparesItsTarget(int zarrFormat, @TempDir Path folder) throws IOException {
        Path target = folder.resolve("target");
        small().options(format(zarrFormat)).create(target).fill(Selection.all(), 7);
        ZarrGroup root = Zarr.createGroup(folder.resolve("root"), format(zarrFormat));
        root.createGroup("g");
        for (String name : List.of("a", "b", "g/c")) {
            Files.createSymbolicLink(folder.resolve("root/" + name), target);
        }
        root.consolidate();
        assertThat(root.delete("a")).isTrue();
        assertThat(root.delete("g")).isTrue();
        small().overwrite(true).create(root, "b").fill(Selection.all(), 1);
        assertThat(Zarr.openArray(target).read(":").toShortArray()).containsOnly(7);
        assertThat(target.toFile().list()).noneMatch(name -> name.contains("zarrjet"));
        assertThat(Zarr.openGroup(folder.resolve("root")).childNames()).containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anArrayInAHalfDeletedGroupIsWholeOrGone(int zarrFormat) {
        for (int changes = 0; ; changes++) {
            WatchedStore store = new WatchedStore();
            ZarrGroup root = Zarr.createGroup(store, format(zarrFormat));
            small().create(root, "g/h/a").fill(Selection.all(), 7);
            store.changesLeft = changes;
            try {
                root.delete("g");
                assertThat(store.keys()).noneMatch(key -> key.startsWith("g/"));
                return;
            } catch (StoreException killed) {
                if (root.contains("g/h/a")) {
                    assertThat(root.array("g/h/a").read(":").toShortArray()).containsOnly(7);
                }
            }
        }
    }

    @Test
    void localAttributesThatMayNotBeReadAreNotTakenForNone() {
        WatchedStore store = new WatchedStore().with(".zgroup", "{'zarr_format': 2}");
        store.deniesAbsent = true;
        assertThat(Zarr.openGroup(store).attributes()).isEmpty();
        store.local = true;
        assertThatThrownBy(() -> Zarr.openGroup(store))
                .isInstanceOf(PermissionDeniedException.class)
                .hasMessageContaining(".zattrs");
    }
}
