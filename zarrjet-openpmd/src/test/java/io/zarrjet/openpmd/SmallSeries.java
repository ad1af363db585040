package io.zarrjet.openpmd;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import io.jhdf.api.WritableNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Writes small series without a peer.
final class SmallSeries {
    private SmallSeries() {}

    /// One iteration, at half its number in seconds, with a partly written mesh and four particles.
    static Path json(Path file, long number) throws IOException {
        return Files.writeString(file, """
                {"attributes": {"openPMD": {"datatype": "STRING", "value": "1.1.0"}, "iterationEncoding": "fileBased",
                                "meshesPath": "meshes/", "particlesPath": "particles/"},
                 "data": {"%d": {"attributes": {"time": %d, "timeUnitSI": 0.5},
                   "meshes": {
                     "E": {"attributes": {"axisLabels": ["x", "z"], "gridSpacing": [2, 3], "gridGlobalOffset": [10, 0]},
                       "x": {"attributes": {"unitSI": 10, "position": [0, 0.5]},
                             "data": [[1, null, 3], [null, 5, 6]], "datatype": "FLOAT"},
                       "y": {"attributes": {"value": 7.0, "shape": [2, 3]}},
                       "z": {"data": [[1, 2, 3], [4, 5]], "datatype": "FLOAT"}},
                     "wave": {"attributes": {"axisLabels": ["z"]}, "data": [[1, 2], [3, 4]], "datatype": "CDOUBLE"},
                     "B": {"attributes": {"axisLabels": ["r", "z"], "geometry": "thetaMode"},
                       "r": {"data": [[[1, 2], [3, 4]], [[5, 6], [7, 8]], [[9, 8], [7, 6]]], "datatype": "DOUBLE"},
                       "t": {"attributes": {"value": 0.5, "shape": [3, 2, 2]}}}},
                   "particles": {"e": {
                     "position": {"x": {"data": [1, 2, null, 4], "datatype": "DOUBLE"}},
                     "positionOffset": {"x": {"attributes": {"value": 10, "shape": [4]}}},
                     "momentum": {"x": {"data": [0, 1, 2, 3], "datatype": "DOUBLE"}},
                     "short": {"data": [1], "datatype": "DOUBLE"},
                     "id": {"data": [18446744073709551615, 1, 2, 3], "datatype": "ULONG"}}}}}}
                """.formatted(number, number));
    }

    /// Iteration 0 with the mesh `rho`, whose values count up, and the species `e`, where `x` counts and `w` is
    /// twice it.
    static Path hdf5(Path file, int particles) {
        try (WritableHdfFile out = HdfFile.write(file)) {
            out.putAttribute("openPMD", "1.1.0");
            out.putAttribute("meshesPath", "meshes/");
            out.putAttribute("particlesPath", "particles/");
            WritableGroup iteration = out.putGroup("data").putGroup("0");
            double[][] rho = new double[100][2000];
            Arrays.setAll(
                    rho,
                    row -> IntStream.range(0, 2000)
                            .mapToDouble(i -> 2000.0 * row + i)
                            .toArray());
            WritableNode mesh = iteration.putGroup("meshes").putDataset("rho", rho);
            mesh.putAttribute("axisLabels", new String[] {"x", "z"});
            mesh.putAttribute("unitSI", 2.0);
            WritableGroup species = iteration.putGroup("particles").putGroup("e");
            species.putGroup("position")
                    .putDataset(
                            "x", IntStream.range(0, particles).asDoubleStream().toArray());
            species.putDataset(
                    "weighting", IntStream.range(0, particles).map(i -> 2 * i).toArray());
        }
        return file;
    }
}
