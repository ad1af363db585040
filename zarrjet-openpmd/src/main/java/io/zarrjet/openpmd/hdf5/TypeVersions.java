package io.zarrjet.openpmd.hdf5;

import io.zarrjet.io.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Relabels data types of versions 4 and 5 as version 3, which jHDF knows. Those versions only add kinds of types, but
/// HDF5 gives them to every record, enumeration and array in a file of the latest format.
final class TypeVersions {
    private static final int COMPLEX = 11;

    private TypeVersions() {}

    /// Changes an attribute message in place, from its position on, and returns it.
    static ByteBuffer lowerInAttribute(ByteBuffer message) {
        int start = message.order(ByteOrder.LITTLE_ENDIAN).position();
        boolean shared = (message.get(start + 1) & 1) != 0;
        if (message.get(start) == 3 && !shared) {
            lower(message, start + 9 + Short.toUnsignedInt(message.getShort(start + 2)));
        }
        return message;
    }

    /// Changes the type at an offset in little-endian bytes, and the types inside it.
    static void lower(ByteBuffer bytes, int at) {
        if (Byte.toUnsignedInt(bytes.get(at)) >> 4 > 3) {
            walk(bytes, at);
        }
    }

    /// Returns the offset after the type.
    private static int walk(ByteBuffer bytes, int at) {
        int version = Byte.toUnsignedInt(bytes.get(at)) >> 4;
        int kind = bytes.get(at) & 0xf;
        boolean nests = kind == 6 || kind == 8 || kind == 10;
        if (version > 5 || kind >= COMPLEX || (nests && version < 3)) {
            throw new UnsupportedFeatureException("unsupported HDF5 data type: "
                    + (kind == COMPLEX
                            ? "the native complex numbers of HDF5 2"
                            : "class " + kind + " of version " + version));
        }
        bytes.put(at, (byte) (Math.min(version, 3) << 4 | kind));
        int members = Short.toUnsignedInt(bytes.getShort(at + 1));
        int size = bytes.getInt(at + 4);
        int next = at + 8;
        return switch (kind) {
            case 0, 4 -> next + 4; // integer, bit field
            case 1 -> next + 12; // float
            case 2 -> next + 2; // time
            case 5 -> next + (members & 0xff); // opaque
            case 6 -> { // record: a name, an offset and a type for each member
                for (int i = 0; i < members; i++) {
                    next = walk(
                            bytes, afterName(bytes, next) + Math.ceilDiv(32 - Integer.numberOfLeadingZeros(size), 8));
                }
                yield next;
            }
            case 8 -> { // enumeration: a type, the names, the values
                next = walk(bytes, next);
                for (int i = 0; i < members; i++) {
                    next = afterName(bytes, next);
                }
                yield next + members * size;
            }
            case 9 -> walk(bytes, next); // sequence
            case 10 -> walk(bytes, next + 1 + 4 * Byte.toUnsignedInt(bytes.get(next))); // array
            default -> next; // string, reference
        };
    }

    private static int afterName(ByteBuffer bytes, int start) {
        int at = start;
        while (bytes.get(at) != 0) {
            at++;
        }
        return at + 1;
    }
}
