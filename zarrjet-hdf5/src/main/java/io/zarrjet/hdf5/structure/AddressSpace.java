package io.zarrjet.hdf5.structure;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.ReferencedFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An HDF5 file as its superblock describes it. Addresses count from there.
public final class AddressSpace {
    private static final byte[] SIGNATURE = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};
    private static final int MAX_STRUCTURE = 1 << 30;

    private final ReferencedFile file;
    private final long base;
    private final int addressSize;
    private final int lengthSize;
    private final long root;

    public AddressSpace(ReferencedFile file) {
        this.file = file;
        base = findSuperblock(file);
        if (base < 0) {
            throw file.size() >= 3 && Arrays.equals(file.readIndex(0, 3), new byte[] {'C', 'D', 'F'})
                    ? new UnsupportedFeatureException("is classic netCDF, not netCDF-4; \"nccopy -k nc4\" converts it")
                    : new InvalidMetadataException("is not an HDF5 file, or is truncated: it has no HDF5 signature");
        }
        byte[] head = file.readIndex(base, 16);
        int version = head[8];
        addressSize = head[version < 2 ? 13 : 9];
        lengthSize = head[version < 2 ? 14 : 10];
        if (version < 0
                || version > 3
                || Math.min(addressSize, lengthSize) < 2
                || Math.max(addressSize, lengthSize) > 8) {
            throw new UnsupportedFeatureException("unsupported HDF5 feature: a superblock of version " + version
                    + " with addresses of " + addressSize + " bytes and lengths of " + lengthSize);
        }
        FieldReader fields = version < 2
                ? read(24 + 4L * version, 5L * addressSize + lengthSize)
                : readChecked(0, 12 + 4L * addressSize).skip(12);
        // The stored end is absolute, as of the base address that the file was written with.
        long end = base - fields.address() + fields.skip(addressSize).address();
        if (end > file.size()) {
            throw new CorruptDataException("the file is truncated: it has " + file.size() + " of " + end + " bytes");
        }
        root = fields.skip(version < 2 ? addressSize + lengthSize : 0).address();
    }

    /// The signature is at 0, or behind a user block of 512 bytes times a power of two. Gives -1 if there is none.
    public static long findSuperblock(ReferencedFile file) {
        for (long at = 0; at + SIGNATURE.length <= file.size(); at = Math.max(512, 2 * at)) {
            if (Arrays.equals(file.readIndex(at, SIGNATURE.length), SIGNATURE)) {
                return at;
            }
        }
        return -1;
    }

    /// Runs a parser. Sizes and counts that cannot be are damage.
    public static <T extends @Nullable Object> T parse(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (ArithmeticException e) {
            throw new CorruptDataException("damaged HDF5 structure: its sizes overflow", e);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new CorruptDataException("damaged HDF5 structure: " + e.getMessage(), e);
        }
    }

    /// As [#parse(Supplier)], and names the place in errors.
    public static <T extends @Nullable Object> T parse(String location, Supplier<T> parser) {
        try {
            return parse(parser);
        } catch (ZarrException e) {
            throw e.at(location);
        }
    }

    public static UnsupportedFeatureException unsupported(String what) {
        return new UnsupportedFeatureException("unsupported HDF5 feature: " + what);
    }

    public ReferencedFile file() {
        return file;
    }

    public long rootAddress() {
        return root;
    }

    public int addressSize() {
        return addressSize;
    }

    public int lengthSize() {
        return lengthSize;
    }

    /// A range of array data.
    public Reference.InFile refer(long address, long length) {
        return new Reference.InFile(file, position(address), length);
    }

    private long position(long address) {
        return address < 0 ? address : base + address;
    }

    public FieldReader fields(byte[] bytes) {
        return new FieldReader(bytes, 0, bytes.length, addressSize, lengthSize);
    }

    byte[] bytes(long address, long length) {
        file.checkRange(position(address), length);
        if (length > MAX_STRUCTURE) {
            throw new UnsupportedFeatureException("a piece of metadata has " + length + " bytes; the limit is 1 GiB");
        }
        return file.readIndex(position(address), (int) length);
    }

    public FieldReader read(long address, long length) {
        return fields(bytes(address, length));
    }

    /// Reads a structure that its checksum follows.
    public FieldReader readChecked(long address, long length) {
        byte[] bytes = bytes(address, Math.addExact(length, 4));
        FieldReader all = fields(bytes);
        FieldReader body = all.part(length);
        checkSum(bytes, (int) length, all.u32(), address);
        return body;
    }

    static void checkSum(byte[] bytes, int length, long stored, long address) {
        if (Lookup3.hash(bytes, length) != (int) stored) {
            throw new CorruptDataException(
                    "the HDF5 structure of " + length + " bytes at " + address + " fails its checksum");
        }
    }

    /// Takes the four letters that a structure starts with.
    public static FieldReader expect(String signature, FieldReader fields) {
        if (!Arrays.equals(fields.bytes(4), signature.getBytes(StandardCharsets.US_ASCII))) {
            throw new CorruptDataException("damaged HDF5 structure: a block lacks its signature " + signature);
        }
        return fields;
    }

    /// Takes the four letters and the version that a structure starts with.
    public static FieldReader expect(String signature, int version, FieldReader fields) {
        int found = expect(signature, fields).u8();
        if (found != version) {
            throw unsupported("a block " + signature + " of version " + found);
        }
        return fields;
    }
}
