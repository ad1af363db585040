package io.zarrjet.fuzz;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/// Any bytes as a shard: reading, updating and compacting it give values or a [CorruptDataException].
public final class ShardIndexFuzzer {
    private ShardIndexFuzzer() {}

    /// The first byte chooses the layout, and the rest is the shard.
    public static void fuzzerTestOneInput(byte[] data) {
        if (data.length == 0) {
            return;
        }
        ZarrArray array = array(data[0]);
        byte[] shard = Arrays.copyOfRange(data, 1, data.length);
        // No fuzzer finds a checksum, so half of the inputs get the right one.
        if ((data[0] & 0x17) == 0x12 && shard.length >= 68) {
            CRC32C checksum = new CRC32C();
            checksum.update(shard, shard.length - 68, 64);
            ByteBuffer.wrap(shard).order(ByteOrder.LITTLE_ENDIAN).putInt(shard.length - 4, (int) checksum.getValue());
        }
        array.shards().writeBytes(new long[1], ByteSource.of(shard));
        List<Runnable> calls = List.of(
                array::read,
                () -> array.read("3:5"),
                () -> {
                    try (Stream<long[]> stored = array.chunks().stored()) {
                        stored.forEach(array.chunks()::view);
                    }
                },
                () -> array.fill(Selection.parse("1:4"), 9),
                array::compact,
                () -> array.resize(5));
        for (Runnable call : calls) {
            try {
                call.run();
            } catch (CorruptDataException refused) {
                Objects.requireNonNull(refused.location(), "the error names no place");
            }
        }
        if (array.counters().scratchBytes() != 0) {
            throw new AssertionError("scratch was not given back");
        }
    }

    /// Eight elements in one shard of four inner chunks.
    static ZarrArray array(int layout) {
        CodecSpec bytes = CodecSpec.of("bytes").with("endian", "little");
        CodecSpec shard = CodecSpec.of("sharding_indexed")
                .with("index_location", (layout & 1) == 0 ? "end" : "start")
                .with("index_codecs", (layout & 2) == 0 ? List.of(bytes) : List.of(bytes, CodecSpec.of("crc32c")));
        CodecSpec inner = (layout & 4) == 0
                ? bytes
                : shard.with("chunk_shape", List.of(1)).with("codecs", List.of(bytes));
        return Zarr.newArray(DataType.UINT16, 8)
                .chunks(8)
                .codecs(List.of(shard.with("chunk_shape", List.of(2)).with("codecs", List.of(inner))))
                .create(Store.memory());
    }
}
