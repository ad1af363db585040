package io.zarrjet.hdf5.fuzz;

import io.zarrjet.fuzz.PeerSeeds;
import io.zarrjet.fuzz.TreeSampler;
import io.zarrjet.hdf5.structure.Checksums;
import io.zarrjet.io.ZarrException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Any bytes as an HDF5 file. No fuzzer finds a checksum, so those that fail are mended, and the file is read again.
public final class Hdf5Fuzzer {
    private static final Pattern FAILED = Pattern.compile("of (\\d+) bytes at (\\d+) fails its checksum");
    private static final int MAX_ROUNDS = 12;

    private Hdf5Fuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        read(data);
    }

    static TreeSampler.Outcome read(byte[] data) {
        byte[] file = data.clone();
        for (int round = 1; ; round++) {
            TreeSampler.Outcome outcome = NetcdfFuzzer.read(file);
            boolean mended = false;
            for (ZarrException refusal : outcome.refusals()) {
                mended |= mend(file, refusal);
            }
            if (!mended || round == MAX_ROUNDS) {
                return outcome;
            }
        }
    }

    /// A heap's direct block has its checksum inside, unless a flag of the heap turns that off.
    private static boolean mend(byte[] file, ZarrException refusal) {
        Matcher failed = FAILED.matcher(refusal.problem());
        if (!failed.find()) {
            return false;
        }
        int length = Integer.parseInt(failed.group(1));
        int start = Integer.parseInt(failed.group(2));
        boolean inHeap = file[start] == 'F' && file[start + 1] == 'H' && file[start + 2] == 'D';
        return !inHeap && start + length + 4 <= file.length && Checksums.mend(file, start, length);
    }

    public static List<byte[]> seeds() throws IOException {
        return PeerSeeds.of(Hdf5Fuzzer.class, "openpmd", "hdf5_seeds.py");
    }
}
