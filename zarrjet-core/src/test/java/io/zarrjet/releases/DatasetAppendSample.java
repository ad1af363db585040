package io.zarrjet.releases;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.join.DatasetAppend;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Condition;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/// Writes the append that [ReleasedAppendTest] finishes. Run it once for each version of an append's record, with a
/// new folder under `src/test/resources/releases` as its argument.
final class DatasetAppendSample {
    static final ZarrOptions WRITE = ZarrOptions.readWrite().withSync(false);

    private DatasetAppendSample() {}

    public static void main(String[] args) throws IOException {
        write(Files.createDirectory(Path.of(args[0])));
    }

    /// The append of `new.zarr` to `old.zarr` ends after `rain` has grown, and before `time` has.
    static void write(Path folder) {
        dataset(folder.resolve("old.zarr"), new int[] {0, 1, 2}, new int[] {10, 11, 12});
        dataset(folder.resolve("new.zarr"), new int[] {3, 4}, new int[] {13, 14});
        Store dying = new ForwardingStore(Store.open(folder.resolve("old.zarr").toString(), WRITE.store())) {
            @Override
            public boolean put(String key, ByteSource value, Condition condition) {
                if (key.equals("time/zarr.json")) {
                    throw new StoreException("the process is dead");
                }
                return super.put(key, value, condition);
            }
        };
        try (dying;
                OpenedSource source = Sources.open(folder.resolve("new.zarr").toString());
                ZarrGroup old = Zarr.openGroup(dying, WRITE)) {
            DatasetAppend.run(source, old, "time");
        } catch (StoreException _) {
            return;
        }
        throw new AssertionError("the append was not cut short");
    }

    private static void dataset(Path path, int[] days, int[] rain) {
        try (ZarrGroup group = Zarr.createGroup(path, WRITE)) {
            add(group, "time", days, "days since 2020-01-01");
            add(group, "rain", rain, "mm");
        }
    }

    static void add(ZarrGroup group, String name, int[] numbers, String units) {
        NdArray values = NdArray.of(numbers);
        Zarr.newArrayLike(values)
                .chunks(8)
                .dimensionNames("time")
                .attributes(Map.of("units", units))
                .create(group, name)
                .write(values);
    }
}
