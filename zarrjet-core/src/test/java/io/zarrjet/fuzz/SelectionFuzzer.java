package io.zarrjet.fuzz;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Any text as a selection: it is refused as misuse, or reads the same from any chunking and prints as it parses.
public final class SelectionFuzzer {
    private static final long[] SHAPE = {7, 5, 6};
    private static final ZarrArray WHOLE =
            numbered(Zarr.newArray(DataType.INT32, SHAPE).chunks(SHAPE));
    private static final ZarrArray SHARDED =
            numbered(Zarr.newArray(DataType.INT32, SHAPE).chunks(2, 2, 2).shards(4, 2, 4));

    private SelectionFuzzer() {}

    private static ZarrArray numbered(ArrayBuilder builder) {
        ZarrArray array = builder.compressor(Compressor.none()).create(Store.memory());
        array.write(NdArray.of(IntStream.range(0, 7 * 5 * 6).toArray(), SHAPE));
        return array;
    }

    /// The input is the text, in UTF-8.
    public static void fuzzerTestOneInput(byte[] data) {
        Selection selection;
        long[] shape;
        try {
            selection = Selection.parse(new String(data, StandardCharsets.UTF_8));
            shape = selection.shapeIn(SHAPE);
        } catch (IllegalArgumentException | IndexOutOfBoundsException refused) {
            if (refused instanceof ArrayIndexOutOfBoundsException
                    || refused instanceof StringIndexOutOfBoundsException) {
                throw refused;
            }
            return;
        }
        selection.boundsIn(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
        if (Region.ofShape(shape).size() > 100_000) {
            return;
        }
        NdArray values = WHOLE.read(selection);
        if (!Arrays.equals(values.shape(), shape)
                || !Arrays.equals(
                        values.toIntArray(), SHARDED.read(selection.toString()).toIntArray())) {
            throw new AssertionError("two readings of [" + selection + "] differ");
        }
    }
}
