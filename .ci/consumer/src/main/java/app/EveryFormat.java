package app;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import java.util.stream.LongStream;

/// Reads the arrays named, which only the modules of their formats can open, and leaves their values as Zarr.
final class EveryFormat {
    public static void main(String[] args) {
        for (String location : args) {
            store(read(location, 12), "counting.zarr");
        }
        store(read("repository/chunks", 6), "six.zarr");
    }

    /// The array must count from 0 to below `count`.
    private static NdArray read(String location, int count) {
        try (OpenedSource source = Sources.open(location)) {
            ArraySource array = source.array();
            NdArray values = NdArray.allocate(array.dataType(), array.shape());
            array.readInto(Region.ofShape(array.shape()), values);
            if (!Arrays.equals(values.toLongArray(), LongStream.range(0, count).toArray())) {
                throw new AssertionError(location + " gives " + Arrays.toString(values.toLongArray()));
            }
            return values;
        }
    }

    private static void store(NdArray values, String location) {
        try (ZarrArray array = Zarr.newArrayLike(values).overwrite(true).create(location)) {
            array.write(values);
        }
    }
}
