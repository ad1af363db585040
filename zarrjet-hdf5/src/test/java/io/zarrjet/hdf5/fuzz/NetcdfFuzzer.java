package io.zarrjet.hdf5.fuzz;

import io.zarrjet.ZarrOptions;
import io.zarrjet.fuzz.MemoryFiles;
import io.zarrjet.fuzz.PeerSeeds;
import io.zarrjet.fuzz.TreeSampler;
import io.zarrjet.hdf5.tree.Hdf5Provider;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/// Any bytes as a netCDF-3 file.
public final class NetcdfFuzzer {
    private NetcdfFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        read(data);
    }

    static TreeSampler.Outcome read(byte[] data) {
        MemoryFiles.serve(Map.of("a.nc", data));
        return TreeSampler.sample(() -> new Hdf5Provider().open(MemoryFiles.ROOT + "a.nc", ZarrOptions.readOnly()));
    }

    public static List<byte[]> seeds() throws IOException {
        return PeerSeeds.of(NetcdfFuzzer.class, "openpmd", "netcdf_seeds.py");
    }
}
