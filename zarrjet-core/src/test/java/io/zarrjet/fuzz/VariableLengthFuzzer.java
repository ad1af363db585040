package io.zarrjet.fuzz;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.util.Arrays;
import java.util.Objects;

/// Any bytes as a chunk of strings: they are refused with a [CorruptDataException], or survive an update unchanged.
public final class VariableLengthFuzzer {
    private VariableLengthFuzzer() {}

    /// The first byte chooses the type and the number of elements, and the rest is the chunk.
    public static void fuzzerTestOneInput(byte[] data) {
        if (data.length == 0) {
            return;
        }
        ZarrArray array = array(data[0]);
        array.chunks().writeBytes(new long[1], ByteSource.of(Arrays.copyOfRange(data, 1, data.length)));
        try {
            String[] expected = array.read().toStringArray();
            expected[0] = "new";
            array.fill(Selection.parse("0"), "new");
            if (!Arrays.equals(expected, array.read().toStringArray())) {
                throw new AssertionError("an update changed other elements");
            }
        } catch (CorruptDataException refused) {
            Objects.requireNonNull(refused.location(), "the error names no place");
        }
        if (array.counters().scratchBytes() != 0) {
            throw new AssertionError("scratch was not given back");
        }
    }

    static ZarrArray array(int layout) {
        long count = 1L + (layout & 7);
        return Zarr.newArray((layout & 8) == 0 ? DataType.STRING : DataType.BYTES, count)
                .chunks(count)
                .compressor(Compressor.none())
                .create(Store.memory());
    }
}
