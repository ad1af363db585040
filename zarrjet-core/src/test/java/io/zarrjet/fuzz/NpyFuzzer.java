package io.zarrjet.fuzz;

import io.zarrjet.inspect.Digest;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.npy.Npy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/// Any bytes either open as a `.npy` file, which then survives being written and read again, or give a typed error.
public final class NpyFuzzer {
    private NpyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        Npy file;
        try {
            file = Npy.of(ByteSource.of(data));
        } catch (ZarrException refused) {
            return;
        }
        String digest = Digest.of(file);
        java.io.ByteArrayOutputStream written = new java.io.ByteArrayOutputStream();
        try {
            Npy.write(file, written);
        } catch (UnsupportedFeatureException bfloat16) {
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Npy again = Npy.of(ByteSource.of(written.toByteArray()));
        if (!again.dataType().equals(file.dataType())
                || !Arrays.equals(again.shape(), file.shape())
                || !Digest.of(again).equals(digest)) {
            throw new AssertionError("the file changed when it was written again");
        }
    }
}
