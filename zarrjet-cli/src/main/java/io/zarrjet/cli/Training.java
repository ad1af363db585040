package io.zarrjet.cli;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/// The run from which the launcher makes its ahead-of-time cache: classes loaded here start faster ever after.
///
/// It runs after every build, so it must be short, talk to nothing but its own server and leave no file behind.
/// Its output is discarded.
public final class Training {
    private final Terminal terminal;
    private final Path folder;
    private int failures;

    private Training(Terminal terminal, Path folder) {
        this.terminal = terminal;
        this.folder = folder;
    }

    /// Exercises the common commands, or given any argument, only those that read a local Zarr's metadata.
    public static void main(String[] args) throws IOException {
        Main.main(new String[] {"--version"});
        Terminal terminal = new Terminal(OutputStream.nullOutputStream(), System.err, false);
        var _ = args.length == 0 ? run(terminal) : runBriefly(terminal);
        Main.main(new String[] {"info", "--help"});
        // A command that fails ends like this, which loads the logging classes.
        System.exit(ExitStatus.OK);
    }

    /// Returns how many commands failed. The cache is still worth having if some did.
    static int run(Terminal terminal) throws IOException {
        try (TemporaryFolder temporary = TemporaryFolder.create();
                FolderServer server = new FolderServer(temporary.path())) {
            Training training = new Training(terminal, temporary.path());
            training.metadata();
            try (NdArray volume = volume(48, 256)) {
                training.layouts(volume);
            }
            training.tiff();
            training.updates();
            training.inspection();
            training.reductions();
            training.dataset();
            training.joins();
            training.searches();
            training.archives();
            for (String name : List.of("shard", "wide")) {
                training.command("bench", "read", server.url(name), "--read_all");
            }
            training.command("bench", "read", server.url("shard"), "--inner_chunks", "--concurrent_chunks", "4");
            training.command("info", server.url("v2"));
            return training.failures;
        }
    }

    /// Returns how many commands failed.
    static int runBriefly(Terminal terminal) throws IOException {
        try (TemporaryFolder temporary = TemporaryFolder.create()) {
            Training training = new Training(terminal, temporary.path());
            training.metadata();
            training.datasetMetadata();
            return training.failures;
        }
    }

    /// This comes first: until native code is linked, which `info` never does, files are read by other classes.
    /// One class that the cache lacks has the JVM open the jars.
    private void metadata() throws IOException {
        Path plain = Files.createDirectory(folder.resolve("plain"));
        Files.writeString(plain.resolve("zarr.json"), "{\"zarr_format\": 3, \"node_type\": \"group\"}");
        command("info", plain.toString());
        ZarrOptions options = ZarrOptions.readWrite().withSync(false);
        try (ZarrGroup group = Zarr.createGroup(path("group"), options)) {
            group.updateAttributes(Map.of("title", "Training", "range", List.of(0.5, 1e36)));
            ArrayBuilder field =
                    Zarr.newArray(DataType.FLOAT32, 4, 4).fillValue(0.5).dimensionNames("y", "x");
            field.chunks(2, 2).create(group, "field").fill(":", 1);
            field.shards(4, 4)
                    .compressor(Compressor.blosc("lz4"))
                    .create(group, "shard")
                    .fill(":2", 1);
            group.consolidate();
        }
        Zarr.newArray(DataType.INT16, 4)
                .zarrFormat(2)
                .options(options)
                .create(path("old"))
                .close();
        for (String name : List.of("group", "group/field", "group/shard", "old")) {
            command("info", path(name));
        }
        command("info", path("group"), "--json");
        command("attrs", path("group"));
    }

    /// The volume is large enough to lie off the heap, and `wide` has enough inner chunks for its index to be
    /// cached.
    private void layouts(NdArray volume) {
        Compressor zstd = Compressor.zstd(1);
        exercise("raw", volume, builder -> builder.compressor(Compressor.none()));
        exercise("zstd", volume, builder -> builder.compressor(zstd));
        exercise("gzip", volume, builder -> builder.compressor(Compressor.gzip(1)));
        exercise("blosc", volume, builder -> builder.compressor(Compressor.blosc("lz4")));
        exercise(
                "v2",
                volume,
                builder -> builder.zarrFormat(2).compressor(Compressor.blosc("zstd", 1, Compressor.Shuffle.BIT)));
        exercise(
                "shard",
                volume,
                builder -> builder.chunks(16, 64, 64).shards(32, 128, 256).compressor(zstd));
        exercise(
                "wide",
                volume,
                builder -> builder.chunks(8, 16, 16).shards(48, 256, 256).compressor(Compressor.none()));
        exercise("tiny", volume, builder -> builder.chunks(16, 32, 16).compressor(zstd));
        try (NdArray field = NdArray.allocate(DataType.FLOAT32, 32, 128, 256)) {
            exercise("floats", field, builder -> builder.fillValue(0.5).compressor(Compressor.blosc("lz4")));
        }
        command("bench", "read", path("shard"), "--inner_chunks", "--concurrent_chunks", "1");
        command("bench", "read", path("wide"), "--inner_chunks");
        exercise("slabs", volume, builder -> builder.chunks(48, 256, 128).compressor(Compressor.none()));
    }

    private void exercise(String name, NdArray volume, UnaryOperator<ArrayBuilder> layout) {
        ArrayBuilder builder = Zarr.newArrayLike(volume)
                .chunks(32, 128, 128)
                .options(ZarrOptions.readWrite().withSync(false));
        try (ZarrArray array = layout.apply(builder).create(path(name))) {
            array.write(volume);
        }
        command("bench", "read", path(name), "--read_all");
        command("bench", "read", path(name), "--concurrent_chunks", "2");
    }

    private void tiff() throws IOException {
        Path planes = Files.createDirectory(folder.resolve("planes"));
        TrainingTiff.write(planes.resolve("z1.tif"), TrainingTiff.IMAGEJ);
        TrainingTiff.write(planes.resolve("z2.tif"), TrainingTiff.TIFFFILE);
        command("pyramid", planes.toString(), path("stack"), "--levels", "2", "--no-sync");
        command("info", TrainingTiff.write(folder.resolve("plane.ome.tif"), TrainingTiff.OME));
    }

    private void updates() {
        command("bench", "write", path("shard"), path("written"), "--no-sync");
        command("bench", "write", path("floats"), path("written floats"), "--no-sync");
        command("bench", "update", path("wide"), "--count", "2", "--no-sync");
        command("bench", "update", path("wide"), "--count", "2", "--append", "--no-sync");
        command("cat", path("shard"), "--slice", "1, :4, :4", "-o", path("tile.npy"));
        command("put", path("tile.npy"), path("written"), "--at", "0,1,1", "--append");
        command("compact", path("written"));
        command("copy", path("shard"), path("reencoded"), "--reencode", "--no-sync");
        command("copy", path("zstd"), path("recompressed"), "--compressor", "zstd:3");
        command("pyramid", path("zstd"), path("image"), "--levels", "3", "--scale", "2,1,1", "--no-sync");
        command("pyramid", path("zstd"), path("tiles"), "--factors", "2,2,2", "--chunks", "32,32,32", "--no-sync");
        command("copy", path("gzip"), path("moved"), "--shards", "auto", "--no-sync");
        command("copy", path("zstd"), path("rechunked"), "--chunks", "48,32,32", "--no-sync");
    }

    private void inspection() {
        command("--help");
        command("--version");
        command("info", path("shard"));
        command("info", path("v2"), "--json");
        command("explain", path("shard"), "--slice", "1");
        command("cat", path("zstd"), "--slice", "1, :4, :4");
        command("digest", path("shard"), "--stats");
        command("diff", path("shard"), path("raw"));
        command("verify", path("shard"));
    }

    private void reductions() {
        ZarrOptions options = ZarrOptions.readWrite().withSync(false);
        try (ZarrArray packed = Zarr.newArray(DataType.INT16, 32, 128, 256)
                .chunks(32, 64, 128)
                .dimensionNames("time", "lat", "lon")
                .attributes(Map.of("scale_factor", 0.01, "add_offset", 270.0, "_FillValue", -9))
                .options(options)
                .create(path("packed"))) {
            packed.fill(":", 5);
        }
        command("stats", path("packed"), "--decode");
        command("stats", path("floats"), "--json");
        String result = path("reduced.npy");
        command("reduce", path("packed"), "--op", "mean", "--over", "time", "--decode", "-o", result, "--no-sync");
        command("reduce", path("zstd"), "--op", "max", "--over", "0", "-o", result, "--no-sync");
        command("reduce", path("floats"), "--op", "mean", "--over", "1,2");
    }

    private void searches() {
        command("index", path("packed"), "--no-sync");
        command(
                "find",
                path("packed"),
                "--where",
                ">270",
                "--decode",
                "--limit",
                "50",
                "-o",
                path("hits.npy"),
                "--no-sync");
        command("find", path("packed"), "--where", ">270", "--decode", "--limit", "50");
        command("stats", path("packed"), "--decode");
        command("find", path("floats"), "--where", "0.25:1", "--count");
    }

    /// As xarray writes one: packed integers, and coordinates that have a `_FillValue` in Base64.
    private void datasetMetadata() {
        try (ZarrGroup group = Zarr.createGroup(
                        path("dataset"), ZarrOptions.readWrite().withSync(false));
                NdArray packed = volume(16, 256)) {
            Map<String, Object> packing = Map.of("scale_factor", 0.01, "add_offset", 270.0, "_FillValue", 1);
            variable(group, "t2m", packed.as(DataType.INT16), packing, "time", "lat", "lon");
            NdArray hours = NdArray.of(LongStream.range(0, 16).toArray(), 16);
            variable(group, "time", hours, Map.of("units", "hours since 2020-01-01", "calendar", "standard"), "time");
            for (String name : List.of("lat", "lon")) {
                NdArray degrees =
                        NdArray.of(LongStream.range(0, 256).asDoubleStream().toArray(), 256);
                variable(group, name, degrees, Map.of("_FillValue", "AAAAAAAA+H8="), name);
            }
            group.consolidate();
        }
        command("info", path("dataset"));
        command("info", path("dataset/t2m"));
    }

    private void dataset() {
        datasetMetadata();
        String t2m = path("dataset/t2m");
        command("cat", t2m, "--sel", "lat=48.1,lon=11.6", "--decode", "-o", path("series.npy"), "--no-sync");
        command("cat", t2m, "--sel", "lat=1:2,lon=3,time=2020-01", "--decode", "--format", "csv");
        command("copy", path("dataset"), path("region"), "--sel", "lat=1:9,time=2020-01-01T03:00", "--no-sync");
        command("view", t2m, "--figure");
        command("view", t2m, "--sel", "lat=1,lon=1", "--figure", "-o", path("line.png"), "--no-sync");
        command("attrs", t2m, "--set", "units=K", "--no-sync");
        command("attrs", t2m);
    }

    private static void variable(
            ZarrGroup group, String name, NdArray values, Map<String, ?> attributes, String... axes) {
        ArrayBuilder builder = Zarr.newArrayLike(values).attributes(attributes).dimensionNames(axes);
        try (ZarrArray array = builder.chunks(axes.length == 1 ? values.shape() : new long[] {4, 256, 256})
                .compressor(Compressor.zstd(1))
                .create(group, name)) {
            array.write(values);
        }
    }

    /// The files are netCDF-4, as its Python library writes it: two steps of a packed and deflated variable in each.
    private void joins() throws IOException {
        for (String name : List.of("month1.nc", "month2.nc")) {
            try (InputStream month = Objects.requireNonNull(Training.class.getResourceAsStream(name), name)) {
                Files.copy(month, folder.resolve(name));
            }
        }
        String first = path("month1.nc");
        String second = path("month2.nc");
        command("copy", first, second, path("year"), "--concat", "time", "--chunks", "time=4,lat=2", "--no-sync");
        command("copy", path("year"), path("series"), "--chunks", "lat=1,lon=2", "--no-sync");
        command("copy", first, path("growing"), "--vars", "t2m", "--consolidate", "--no-sync");
        command("copy", second, path("growing"), "--append-dim", "time", "--no-sync");
        command("refs", first, "-o", path("month.json"), "--no-sync");
        command("cat", path("month.json") + "/t2m");
    }

    /// The zip file has an Icechunk repository and kerchunk's Parquet, as their own libraries write them, each with
    /// one small array.
    private void archives() throws IOException {
        try (ZipInputStream zip =
                new ZipInputStream(Objects.requireNonNull(Training.class.getResourceAsStream("archives.zip")))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        command("log", path("repo"));
        command("cat", path("repo") + "/t", "--slice", "1, :4");
        command("info", path("repo") + "|icechunk://tag.first");
        command("cat", path("a.parq") + "/t", "--slice", "1, :4");
    }

    /// Concentric shells under noise, which compress about as well as a real scan.
    private static NdArray volume(int planes, int side) {
        NdArray volume = NdArray.allocate(DataType.UINT16, planes, side, side);
        short[] plane = new short[side * side];
        SplittableRandom noise = new SplittableRandom(1);
        for (int z = 0; z < planes; z++) {
            for (int y = 0; y < side; y++) {
                int base = (z - planes / 2) * (z - planes / 2) + (y - side / 2) * (y - side / 2);
                for (int x = 0; x < side; x++) {
                    int shell = (base + (x - side / 2) * (x - side / 2)) >> 12;
                    plane[y * side + x] = (short) (256 * shell + (noise.nextInt() & 15));
                }
            }
            long size = 2L * plane.length;
            MemorySegment.copy(MemorySegment.ofArray(plane), 0, volume.segment(), z * size, size);
        }
        return volume;
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private void command(String... args) {
        failures += Main.run(terminal, args) == ExitStatus.OK ? 0 : 1;
    }
}
