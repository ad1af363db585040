package io.zarrjet.spark;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.inspect.Digest;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/// The data that the tests of copying share.
final class Volumes {
    static final StoreOptions NO_SYNC = StoreOptions.defaults().withSync(false);

    /// Time slices to time series, with too little memory for one pass.
    static final CopyOptions RECHUNK = CopyOptions.defaults()
            .withChunks(96, 10, 16)
            .withShards(96, 20, 64)
            .withMaxMemory(8 << 20)
            .withStore(NO_SYNC);

    private Volumes() {}

    /// 96 slices of 200 x 256 integers: 19 MiB.
    static String slices(String location, StoreOptions store) {
        return slices(location, store, 200);
    }

    static String slices(String location, StoreOptions store, int rows) {
        int[] values = new Random(1).ints(96L * rows * 256, 0, 1000).toArray();
        try (ZarrArray array = Zarr.newArray(DataType.INT32, 96, rows, 256)
                .chunks(1, rows, 256)
                .fillValue(-1)
                .options(ZarrOptions.readWrite().withStore(store))
                .create(location)) {
            array.write(NdArray.of(values, 96, rows, 256));
        }
        return location;
    }

    static List<Path> files(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .map(root::relativize)
                    .sorted()
                    .toList();
        }
    }

    static String digestOfSingleMachineCopy(String source, Path folder) {
        String destination = folder.resolve("single.zarr").toString();
        try (ZarrCopy copy = ZarrCopy.open(source, destination, RECHUNK)) {
            copy.run();
        }
        return Digest.of(Zarr.openArray(destination));
    }
}
