package io.zarrjet.releases;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.shard.IndexFormat;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Writes the stores that [ReleasedStoresTest] opens. Run it once for a release that stores anything in a new way,
/// with a new folder under `src/test/resources/releases` as its argument. Never write an old folder again.
///
/// `expected.tsv` has a line for each array: its store, its path there, its shape, and its values in C order. They
/// are taken from what was handed to the writes, and not read back.
final class ReleaseSamples {
    private static final long[] SHAPE = {5, 7};

    private final Path folder;
    private final List<String> expected = new ArrayList<>();

    private ReleaseSamples(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        ReleaseSamples samples = new ReleaseSamples(Files.createDirectory(Path.of(args[0])));
        samples.plain();
        samples.appended("dead-bytes.zarr", false);
        samples.appended("unfinished-append.zarr", true);
        samples.group("consolidated-v2.zarr", 2);
        samples.group("consolidated-v3.zarr", 3);
        samples.group("group.zip", 3);
        SampleCopy.begin(samples.folder.resolve("unfinished-copy.zarr"), SampleCopy.IN_MEMORY);
        SampleCopy.begin(samples.folder.resolve("unfinished-spill.zarr"), SampleCopy.SPILLING);
        JobSamples.write(samples.folder);
        Files.write(samples.folder.resolve("expected.tsv"), samples.expected);
    }

    /// The last row is the fill value, so that some chunks are absent.
    private static int[] values() {
        return IntStream.range(0, 35).map(i -> i < 28 ? 1000 * i - 4321 : -1).toArray();
    }

    private static ArrayBuilder numbers() {
        return Zarr.newArray(DataType.INT32, SHAPE).chunks(2, 3).fillValue(-1).dimensionNames("y", "x");
    }

    private void expect(String store, String path, int[] values) {
        expect(store, path, SHAPE, IntStream.of(values).boxed().toList());
    }

    private void expect(String store, String path, long[] shape, List<?> values) {
        expected.add(String.join("\t", store, path, Arrays.toString(shape), values.toString()));
    }

    private void plain() {
        ArrayBuilder v2 = numbers().zarrFormat(2).order(ArrayBuilder.Order.F).filters(CodecSpec.of("delta"));
        v2.compressor(Compressor.blosc("lz4")).create(folder.resolve("v2.zarr")).write(NdArray.of(values(), SHAPE));
        expect("v2.zarr", "", values());
        numbers().create(folder.resolve("v3.zarr")).write(NdArray.of(values(), SHAPE));
        expect("v3.zarr", "", values());
    }

    private void appended(String name, boolean killed) throws IOException {
        ZarrArray array = numbers()
                .shards(6, 9)
                .options(ZarrOptions.readWrite().withAppendToShards(true))
                .create(folder.resolve(name));
        int[] values = values();
        array.write(NdArray.of(values, SHAPE));
        Path shard = folder.resolve(name).resolve("c/0/0");
        long before = Files.size(shard);
        array.fill("1, 1", 99);
        if (killed) {
            // As it is just before an append's last step, which writes the end of the index over the marker.
            byte[] bytes = Files.readAllBytes(shard);
            byte[] marker = IndexFormat.marker(before);
            System.arraycopy(marker, 0, bytes, bytes.length - marker.length, marker.length);
            Files.write(shard, bytes);
        } else {
            values[8] = 99;
        }
        expect(name, "", values);
    }

    private void group(String name, int format) {
        String[] places = {"Oslo", "Łódź", "", "東京"};
        try (ZarrGroup root =
                Zarr.createGroup(folder.resolve(name), ZarrOptions.readWrite().withZarrFormat(format))) {
            root.updateAttributes(Map.of("title", "Survey", "serial", Long.MAX_VALUE));
            numbers()
                    .chunks(4, 7)
                    .compressor(Compressor.gzip(5))
                    .create(root, "north/depth")
                    .write(NdArray.of(values(), SHAPE));
            Zarr.newArray(DataType.STRING, 4).create(root, "places").write(NdArray.of(places));
            root.consolidate();
        }
        expect(name, "north/depth", values());
        expect(name, "places", new long[] {4}, List.of(places));
    }
}
