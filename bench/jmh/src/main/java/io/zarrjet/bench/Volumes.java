package io.zarrjet.bench;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/// The data of the benchmarks: a uint16 ramp in a temporary folder.
final class Volumes {
    static final ZarrOptions UNSYNCED = ZarrOptions.readWrite().withSync(false);

    private Volumes() {}

    static NdArray ramp(long... shape) {
        NdArray values = NdArray.allocate(DataType.UINT16, shape);
        MemorySegment memory = values.segment();
        for (long i = 0; i < memory.byteSize() / 2; i++) {
            memory.setAtIndex(ValueLayout.JAVA_SHORT, i, (short) (1 + i % 1021 + i / 65_521));
        }
        return values;
    }

    /// Writes a cube of edge 256 in chunks of 64.
    ///
    /// @param layout `raw`, or a compressor, then perhaps `+sharded`, `+F` or `+big`
    static ZarrArray cube(String layout) throws IOException {
        ArrayBuilder builder =
                Zarr.newArray(DataType.UINT16, 256, 256, 256).chunks(64, 64, 64).options(UNSYNCED);
        for (String word : layout.split("\\+")) {
            switch (word) {
                case "sharded" -> builder.chunks(32, 32, 32).shards(128, 128, 128);
                case "F" -> builder.order(ArrayBuilder.Order.F);
                case "big" -> builder.byteOrder(ByteOrder.BIG_ENDIAN);
                default -> builder.compressor(Compressor.parse(word.equals("raw") ? "none" : word));
            }
        }
        ZarrArray array = builder.create(Files.createTempDirectory("zarrjet-bench"));
        try (NdArray values = ramp(array.shape())) {
            array.write(values);
        }
        return array;
    }

    static void delete(ZarrArray array) throws IOException {
        array.store().deleteAll("");
        Files.delete(Path.of(array.location()));
    }
}
