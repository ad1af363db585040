package io.zarrjet.hdf5.structure;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Lets a test change a file without being caught by its checksums.
public final class Checksums {
    private Checksums() {}

    /// Puts the right checksum behind a structure, and says whether that changed the file.
    public static boolean mend(byte[] file, int start, int length) {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int right = Lookup3.hash(Arrays.copyOfRange(file, start, start + length), length);
        int stored = bytes.getInt(start + length);
        bytes.putInt(start + length, right);
        return stored != right;
    }
}
