package io.zarrjet.examples;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import io.zarrjet.ArrayBuilder;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.kerchunk.Kerchunk;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.npy.Npy;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Small data under the names that the examples take for granted.
final class Samples {
    private Samples() {}

    static void writeAll(Path folder) throws IOException {
        for (String name : new String[] {"scan.zarr", "scratch.zarr", "bucket/scan.zarr"}) {
            scan(folder.resolve(name));
        }
        array(DataType.INT32, 20, 30)
                .zarrFormat(2)
                .chunks(10, 10)
                .create(folder.resolve("old.zarr"))
                .fill("5:15", 3);
        array(DataType.FLOAT32, 12, 20, 24)
                .dimensionNames("time", "lat", "lon")
                .chunks(1, 20, 24)
                .create(folder.resolve("daily.zarr"))
                .fill("::2, 3:", 1.5);
        era(folder.resolve("era.zarr"));
        try (OutputStream out = Files.newOutputStream(folder.resolve("tile.npy"))) {
            Npy.write(NdArray.of(new short[] {1, 2, 3, 4}, 2, 2).as(DataType.UINT16), out);
        }
        cells(folder.resolve("cells.ome.zarr"));
        brain(folder.resolve("brain.n5"));
        iteration(Files.createDirectory(folder.resolve("diags")), 0);
        iteration(folder.resolve("diags"), 400);
        Files.copy(folder.resolve("diags/data_400.h5"), folder.resolve("bucket/data_400.h5"));
        archives(folder);
        TiffSamples.writeAll(folder);
    }

    private static ArrayBuilder array(DataType type, long... shape) {
        return Zarr.newArray(type, shape).options(ZarrOptions.readWrite().withSync(false));
    }

    /// All zeros, but for sevens in the first columns of plane 100.
    private static void scan(Path path) {
        array(DataType.UINT16, 104, 104, 260)
                .chunks(8, 52, 65)
                .shards(104, 104, 130)
                .create(path)
                .fill("100, :, :10", 7);
    }

    private static void cells(Path path) {
        Multiscale image = new Multiscale(
                null,
                List.of(ImageAxis.named("y", "micrometer"), ImageAxis.named("x", "micrometer")),
                List.of(
                        ImageLevel.of("0", new double[] {0.5, 0.5}, new double[] {3, 0}),
                        ImageLevel.of("1", new double[] {1, 1}, new double[] {3.25, 0.25})),
                List.of(),
                null,
                false);
        try (ZarrGroup group = Zarr.createGroup(path, ZarrOptions.readWrite().withSync(false))) {
            group.setAttributes(image.attributes(3));
            for (int level = 0; level < 2; level++) {
                array(DataType.UINT16, 140 >> level, 200 >> level)
                        .dimensionNames("y", "x")
                        .create(group, Integer.toString(level));
            }
        }
    }

    /// Two scale levels with no block stored.
    private static void brain(Path path) throws IOException {
        for (int level = 0; level < 2; level++) {
            Files.writeString(
                    Files.createDirectories(path.resolve("em/s" + level)).resolve("attributes.json"),
                    """
                    {"dimensions": [%1$d, %1$d, 2], "blockSize": [4, 4, 2], "dataType": "uint8",
                     "compression": {"type": "raw"}}""".formatted(8 >> level));
        }
    }

    /// A dataset with a step every 30 days of 2020, which is 272.5 K everywhere.
    private static void era(Path path) {
        try (ZarrGroup era =
                Zarr.createGroup(path.toString(), ZarrOptions.readWrite().withSync(false))) {
            Zarr.newArray(DataType.INT16, 12, 7, 12)
                    .dimensionNames("time", "lat", "lon")
                    .attributes(
                            Map.of("scale_factor", 0.5, "add_offset", 270.0, "units", "K", "comment", "", "note", ""))
                    .create(era, "t2m")
                    .fill(":", 5);
            coordinate(era, "time", 0, 12, "days since 2020-01-01");
            coordinate(era, "lat", -90, 7, "degrees_north");
            coordinate(era, "lon", 0, 12, "degrees_east");
        }
    }

    private static void coordinate(ZarrGroup group, String name, int first, int count, String units) {
        Zarr.newArray(DataType.INT32, count)
                .dimensionNames(name)
                .attributes(Map.of("units", units))
                .create(group, name)
                .write(NdArray.of(
                        IntStream.range(0, count).map(i -> first + 30 * i).toArray(), count));
    }

    /// Fields of ones, and three electrons at x = 1, 2 and 3, of which the last two have `ux` above 1.
    private static void iteration(Path series, int number) {
        double[][][] ones = new double[4][5][6];
        Arrays.stream(ones).flatMap(Arrays::stream).forEach(row -> Arrays.fill(row, 1));
        String[] axes = {"x", "y", "z"};
        try (WritableHdfFile file = HdfFile.write(series.resolve("data_" + number + ".h5"))) {
            file.putAttribute("openPMD", "1.1.0");
            file.putAttribute("iterationEncoding", "fileBased");
            file.putAttribute("meshesPath", "meshes/");
            file.putAttribute("particlesPath", "particles/");
            WritableGroup step = file.putGroup("data").putGroup(Integer.toString(number));
            step.putAttribute("time", number * 2.5e-16);
            WritableGroup meshes = step.putGroup("meshes");
            meshes.putDataset("rho", ones).putAttribute("axisLabels", axes);
            WritableGroup electric = meshes.putGroup("E");
            electric.putAttribute("axisLabels", axes);
            electric.putDataset("y", ones);
            WritableGroup electrons = step.putGroup("particles").putGroup("electrons");
            WritableGroup position = electrons.putGroup("position");
            WritableGroup momentum = electrons.putGroup("momentum");
            for (String axis : List.of("x", "z")) {
                position.putDataset(axis, new double[] {1, 2, 3});
                momentum.putDataset(axis, new double[] {0, 1e-21, 2e-21});
            }
            electrons.putDataset("mass", new double[] {9.1e-31, 9.1e-31, 9.1e-31});
            electrons.putDataset("weighting", new double[] {10, 20, 30});
        }
    }

    /// An Icechunk repository, two months, and references to them in two places.
    private static void archives(Path folder) throws IOException {
        Path sample = Path.of("../zarrjet-icechunk/src/test/resources/io/zarrjet/icechunk/v2");
        Folders.copy(sample, Files.createDirectory(folder.resolve("repo")));
        Path winter = Files.createDirectory(folder.resolve("winter"));
        List<String> months = List.of(winter + "/jan.nc", winter + "/feb.nc");
        for (int month = 0; month < 2; month++) {
            try (WritableHdfFile file = HdfFile.write(Path.of(months.get(month)))) {
                file.putDataset("time", new int[] {month}).putAttribute("DIMENSION_LABELS", new String[] {"time"});
                file.putDataset("t2m", new float[][] {{270, 271}})
                        .putAttribute("DIMENSION_LABELS", new String[] {"time", "station"});
            }
        }
        try (OutputStream out = Files.newOutputStream(folder.resolve("winter.json"))) {
            Kerchunk.writeConcatenated(months, "time", ZarrOptions.readOnly(), out);
        }
        Files.copy(
                folder.resolve("winter.json"),
                Files.createDirectory(folder.resolve("lists")).resolve("winter.json"));
    }
}
