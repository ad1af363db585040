package io.zarrjet.openpmd.hdf5;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.openpmd.tree.Attributes;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The names of links and attributes.
///
/// Writers put UTF-8 into names that they mark as ASCII. jHDF believes the mark, and so reads different names
/// as one.
final class Names {
    private Names() {}

    /// Takes a name of that many bytes.
    static String take(ByteBuffer in, int length) {
        ByteBuffer name = in.slice(in.position(), length);
        in.position(in.position() + length);
        byte[] bytes = new byte[length];
        name.get(bytes);
        return Attributes.cString(bytes);
    }

    /// Takes a name and the zero byte that ends it.
    static String takeTerminated(ByteBuffer in) {
        int length = 0;
        while (in.get(in.position() + length) != 0) {
            length++;
        }
        return take(in, length + 1);
    }

    static <T extends @Nullable Object> void putNew(Map<String, T> members, String name, T member) {
        if (members.containsKey(name)) {
            throw new InvalidMetadataException("has two members or attributes whose names read as \"" + name + "\"");
        }
        members.put(name, member);
    }
}
