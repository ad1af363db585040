package io.zarrjet.hdf5.type;

import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Parses a data type: its class and version, 24 bits of flags, its size, and what the class adds.
public final class TypeMessage {
    private static final int MAX_DEPTH = 32;

    /// A count, the shortest address of a heap, and a number in that.
    private static final int MIN_VARIABLE_SIZE = 10;

    private final FieldReader in;
    private final int depth;
    private final int version;
    private final int kind;
    private final int flags;
    private final int size;

    private TypeMessage(FieldReader in, int depth) {
        this.in = in;
        this.depth = depth;
        int head = in.u8();
        version = head >> 4;
        kind = head & 0xf;
        flags = (int) in.unsigned(3);
        long bytes = in.u32();
        if (version < 1 || version > 5) {
            throw unsupported("class " + kind + " of version " + version);
        }
        if (depth > MAX_DEPTH || bytes < 1 || bytes > DataType.MAX_ITEM_SIZE) {
            throw unsupported("a type must have 1 byte to 64 MiB, and nest at most " + MAX_DEPTH + " deep");
        }
        size = (int) bytes;
    }

    public static Hdf5Type parse(FieldReader message) {
        return new TypeMessage(message, 0).type();
    }

    static UnsupportedFeatureException unsupported(String what) {
        return new UnsupportedFeatureException("unsupported HDF5 data type: " + what);
    }

    private Hdf5Type inner() {
        return new TypeMessage(in, depth + 1).type();
    }

    private Hdf5Type type() {
        boolean bigEndian = (flags & 1) != 0;
        return switch (kind) {
            case 0, 4 -> new Hdf5Type.FixedPoint(size, bigEndian, kind == 0 && (flags & 8) != 0, in.u16(), in.u16());
            case 1 -> {
                if ((flags & 0x40) != 0) {
                    throw unsupported("floats in the byte order of the VAX");
                }
                yield new Hdf5Type.FloatingPoint(
                        size, bigEndian, flags >> 8 & 0xff, in.skip(4).u8(), in.u8(), in.u8(), in.u8(), in.u32());
            }
            case 3 -> {
                int padding = flags & 0xf;
                if (padding >= Hdf5Type.Padding.values().length) {
                    throw unsupported("text with the padding " + padding);
                }
                yield new Hdf5Type.FixedText(size, Hdf5Type.Padding.values()[padding]);
            }
            case 5 -> {
                in.skip(flags & 0xff);
                yield new Hdf5Type.Opaque(size);
            }
            case 6 -> compound();
            case 7 -> {
                if ((flags & 0xf) != 0) {
                    throw unsupported("references to regions or attributes, or in the form of HDF5 1.12");
                }
                yield new Hdf5Type.ObjectReference(size);
            }
            case 8 -> enumeration();
            case 9 -> {
                if (size < MIN_VARIABLE_SIZE) {
                    throw unsupported("elements of variable length in " + size + " bytes");
                }
                Hdf5Type item = inner();
                yield (flags & 0xf) == 1 ? new Hdf5Type.VariableText(size) : new Hdf5Type.Sequence(size, item);
            }
            case 10 -> {
                long[] shape = new long[in.u8()];
                in.skip(version < 3 ? 3 : 0);
                Arrays.setAll(shape, _ -> in.u32());
                in.skip(version < 3 ? 4L * shape.length : 0);
                yield array(shape, inner());
            }
            case 11 -> {
                Hdf5Type part = inner();
                yield new Hdf5Type.Compound(
                        2 * part.size(),
                        List.of(new Hdf5Type.Member("r", 0, part), new Hdf5Type.Member("i", part.size(), part)));
            }
            default -> throw unsupported(kind == 2 ? "times" : "class " + kind);
        };
    }

    private static Hdf5Type array(long[] shape, Hdf5Type item) {
        long count = Region.ofShape(shape).size();
        if (count < 1 || count > DataType.MAX_ITEM_SIZE / item.size()) {
            throw unsupported("an array of the shape " + Arrays.toString(shape));
        }
        return new Hdf5Type.FixedArray((int) count * item.size(), shape, item);
    }

    private String name() {
        return in.name(version < 3 ? 8 : 1);
    }

    private Hdf5Type compound() {
        List<Hdf5Type.Member> members = new ArrayList<>();
        long total = 0;
        for (int i = 0; i < (flags & 0xffff); i++) {
            String name = name();
            long offset = in.unsigned(version < 3 ? 4 : FieldReader.widthOf(size));
            // Version 1 had no array types, but gave each member up to four axes.
            long[] shape = new long[version == 1 ? in.u8() : 0];
            FieldReader extents = in.skip(version == 1 ? 11 : 0).part(version == 1 ? 16 : 0);
            Arrays.setAll(shape, _ -> extents.u32());
            Hdf5Type type = shape.length == 0 ? inner() : array(shape, inner());
            total += type.size();
            if (offset + type.size() > size || total > size) {
                throw new CorruptDataException("the member \"" + name + "\" does not fit its record");
            }
            members.add(new Hdf5Type.Member(name, (int) offset, type));
        }
        return new Hdf5Type.Compound(size, members);
    }

    private Hdf5Type enumeration() {
        Hdf5Type base = inner();
        if (!(base instanceof Hdf5Type.FixedPoint)) {
            throw unsupported("an enumeration of other than integers");
        }
        List<String> names = new ArrayList<>();
        for (int i = 0; i < (flags & 0xffff); i++) {
            names.add(name());
        }
        Map<String, Long> values = new HashMap<>();
        names.forEach(name -> values.put(name, in.unsigned(base.size())));
        return new Hdf5Type.Enumeration(
                base.size(), base, base.size() == 1 && values.equals(Map.of("FALSE", 0L, "TRUE", 1L)));
    }
}
