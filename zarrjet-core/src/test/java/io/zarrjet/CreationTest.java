package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CreationTest {
    private static ZarrOptions format(int zarrFormat) {
        return ZarrOptions.readWrite().withZarrFormat(zarrFormat).withSync(false);
    }

    private static Map<String, Object> attributes(String by) {
        return by.isEmpty() ? Map.of() : Map.of("by", by);
    }

    private static ArrayBuilder v2(long extent, String by) {
        return Zarr.newArray(DataType.INT16, extent).zarrFormat(2).attributes(attributes(by));
    }

    private static WatchedStore killedAfter(int changes) {
        WatchedStore store = new WatchedStore();
        store.changesLeft = changes;
        assertThatThrownBy(() -> v2(4, "killed").create(store)).isInstanceOf(StoreException.class);
        store.changesLeft = Integer.MAX_VALUE;
        return store;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aKillLeavesNoV2NodeAndTheSameCallThenWorks(int changes) {
        WatchedStore store = killedAfter(changes);
        assertThatThrownBy(() -> Zarr.open(store)).isInstanceOf(NodeNotFoundException.class);
        v2(4, "killed").create(store);
        assertThat(Zarr.open(store).attributes()).isEqualTo(attributes("killed"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aKilledWritersAttributesNeverReachAnotherNode(int zarrFormat) {
        WatchedStore store = killedAfter(1);
        ArrayBuilder next = v2(4, "").zarrFormat(zarrFormat);
        assertThatThrownBy(() -> next.create(store))
                .isInstanceOf(NodeExistsException.class)
                .hasMessageContaining(".zattrs");
        next.overwrite(true).create(store);
        assertThat(Zarr.open(store).attributes()).isEmpty();
    }

    @Test
    void deletingClearsAKilledWritersAttributes() {
        WatchedStore store = new WatchedStore().with("g/.zattrs", "{'by':'killed'}");
        ZarrGroup root = Zarr.createGroup(store, format(2));
        assertThat(root.delete("g")).isTrue();
        assertThat(root.createGroup("g").attributes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0,a,b", "1,a,b", "0,'',b", "1,'',b", "0,a,''", "1,a,''", "0,a,a", "1,a,a"})
    void ofTwoWritersOneWinsAndKeepsItsAttributes(int step, String first, String second) {
        WatchedStore store = new WatchedStore();
        List<ZarrArray> winners = new ArrayList<>();
        AtomicInteger changes = new AtomicInteger();
        store.beforeChange = () -> {
            if (changes.getAndIncrement() == step) {
                winners.addAll(attempt(v2(5, second), store));
            }
        };
        winners.addAll(attempt(v2(4, first), store));
        assertThat(winners).hasSize(1);
        assertThat(Zarr.open(store).metadata()).isEqualTo(winners.getFirst().metadata());
        assertThat(Zarr.open(store).attributes()).isEqualTo(winners.getFirst().attributes());
    }

    private static List<ZarrArray> attempt(ArrayBuilder builder, Store store) {
        try {
            return List.of(builder.create(store));
        } catch (NodeExistsException lost) {
            return List.of();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aGroupThatComesWithDescendantsIsConsolidatedWithThem(int zarrFormat, @TempDir Path folder) {
        ZarrGroup source = Zarr.createGroup(Store.memory(), format(zarrFormat));
        Zarr.newArray(DataType.INT8, 3).create(source, "h/a");
        ZarrGroup root = Zarr.createGroup(folder, format(zarrFormat));
        root.consolidate();
        Store destination =
                Store.open(folder.resolve("copied").toString(), root.options().store());
        try (ZarrCopy copy = ZarrCopy.open(source, destination, CopyOptions.defaults())) {
            copy.run();
        }
        Zarr.newArray(DataType.INT8, 3).options(root.options()).create(folder.resolve("late/b"));
        root.createGroup("late");
        assertThat(Zarr.openGroup(folder).walk().keySet())
                .containsExactly("copied", "copied/h", "copied/h/a", "late", "late/b");
    }

    @Test
    void aZipThatCouldNotBeSavedIsSavedByClosingAgain(@TempDir Path folder) throws IOException {
        Path zip = folder.resolve("a.zip");
        ZarrGroup root = Zarr.createGroup(zip, format(3));
        root.createGroup("g");
        Files.writeString(zip, "in the way");
        assertThatThrownBy(root::close).isInstanceOf(ZarrException.class);
        Files.delete(zip);
        root.close();
        try (ZarrGroup saved = Zarr.openGroup(zip)) {
            assertThat(saved.childNames()).containsExactly("g");
        }
    }

    @Test
    void anEmptyLocationIsNotTheWorkingFolder() {
        assertThatThrownBy(() -> Zarr.open(""))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("empty");
    }

    @Test
    void anAttributeWithAVeryLongNameIsReadBack() {
        Store store = Store.memory();
        Map<String, Object> attributes = Map.of("n".repeat(60_000), true);
        Zarr.createGroup(store).setAttributes(attributes);
        assertThat(Zarr.open(store).attributes()).isEqualTo(attributes);
    }
}
