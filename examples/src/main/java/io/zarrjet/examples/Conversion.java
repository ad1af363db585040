package io.zarrjet.examples;

import io.zarrjet.Compressor;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.CopyPlan;
import io.zarrjet.copy.ZarrCopy;

/// Turns a data set of any format and layout into sharded Zarr v3 with new chunks, in bounded memory.
///
/// If it is stopped, running it again carries on where it was.
public final class Conversion {
    private Conversion() {}

    /// Takes a source, a destination, and chunks such as `time=365,lat=16,lon=16`.
    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("usage: Conversion SOURCE DESTINATION CHUNKS");
            System.exit(2);
        }
        CopyOptions options = CopyOptions.defaults()
                .withChunks(args[2])
                .withShards("auto")
                .withCompressor(Compressor.zstd(3))
                .withMaxMemory(512 << 20)
                .withResume(true);
        try (ZarrCopy copy = ZarrCopy.open(args[0], args[1], options)) {
            for (CopyPlan.Array array : copy.plan().arrays()) {
                System.out.println("/" + array.path() + ": chunks " + array.chunks() + " in shards " + array.shards());
            }
            copy.run((done, total) -> System.out.print("\r" + done + " of " + total + " bytes"));
            System.out.println("\nstored in " + copy.counters().bytesWritten() + " bytes");
        }
    }
}
