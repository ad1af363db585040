package io.zarrjet.openpmd.hdf5;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.tree.LocalFile;
import java.util.Arrays;

/// Recognises an HDF5 file, without loading jHDF.
public final class Signature {
    private static final byte[] HDF5 = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};

    private Signature() {}

    /// The signature is at 0, or behind a user block of 512 bytes times a power of two. Gives -1 if there is none.
    public static long find(LocalFile file) {
        for (long at = 0; at + HDF5.length <= file.size(); at = Math.max(512, 2 * at)) {
            if (Arrays.equals(file.read(at, HDF5.length), HDF5)) {
                return at;
            }
        }
        return -1;
    }

    static long require(LocalFile file) {
        long at = find(file);
        if (at >= 0) {
            return at;
        }
        if (file.size() >= 3 && Arrays.equals(file.read(0, 3), new byte[] {'C', 'D', 'F'})) {
            throw new UnsupportedFeatureException("is classic netCDF, not netCDF-4; \"nccopy -k nc4\" converts it");
        }
        throw new InvalidMetadataException("is not an HDF5 file, or is truncated: it has no HDF5 signature");
    }
}
