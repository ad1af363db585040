package io.zarrjet.tiff.fuzz;

import io.zarrjet.ZarrOptions;
import io.zarrjet.fuzz.MemoryFiles;
import io.zarrjet.fuzz.PeerSeeds;
import io.zarrjet.fuzz.TreeSampler;
import io.zarrjet.tiff.TiffProvider;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/// Any bytes as a TIFF file. They lie in a folder twice, so that an OME-TIFF can name a second file.
public final class TiffFuzzer {
    private TiffFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        read(data);
    }

    /// Of the inputs of an odd length, the folder is opened as a series too.
    static TreeSampler.Outcome read(byte[] data) {
        MemoryFiles.serve(Map.of("z1.tif", data, "z2.tif", data));
        TreeSampler.Outcome outcome = read("z1.tif");
        if (outcome.arrays() > 0 && data.length % 2 == 1) {
            read("");
        }
        return outcome;
    }

    private static TreeSampler.Outcome read(String name) {
        return TreeSampler.sample(() -> new TiffProvider().open(MemoryFiles.ROOT + name, ZarrOptions.readOnly()));
    }

    public static List<byte[]> seeds() throws IOException {
        return PeerSeeds.of(TiffFuzzer.class, "tiff", "seeds.py");
    }
}
