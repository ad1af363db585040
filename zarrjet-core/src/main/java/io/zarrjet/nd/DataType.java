package io.zarrjet.nd;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The type of an array's elements. In memory every element is little-endian, whatever its order in the store.
public final class DataType {
    /// The largest element, in bytes.
    public static final int MAX_ITEM_SIZE = 1 << 26;

    /// One byte, 0 or 1.
    public static final DataType BOOL = new DataType(Kind.BOOL, 1, "bool");
    /// A signed 8-bit integer.
    public static final DataType INT8 = new DataType(Kind.INT, 1, "int8");
    /// A signed 16-bit integer.
    public static final DataType INT16 = new DataType(Kind.INT, 2, "int16");
    /// A signed 32-bit integer.
    public static final DataType INT32 = new DataType(Kind.INT, 4, "int32");
    /// A signed 64-bit integer.
    public static final DataType INT64 = new DataType(Kind.INT, 8, "int64");
    /// An unsigned 8-bit integer.
    public static final DataType UINT8 = new DataType(Kind.UINT, 1, "uint8");
    /// An unsigned 16-bit integer.
    public static final DataType UINT16 = new DataType(Kind.UINT, 2, "uint16");
    /// An unsigned 32-bit integer.
    public static final DataType UINT32 = new DataType(Kind.UINT, 4, "uint32");
    /// An unsigned 64-bit integer.
    public static final DataType UINT64 = new DataType(Kind.UINT, 8, "uint64");
    /// IEEE 754 half precision.
    public static final DataType FLOAT16 = new DataType(Kind.FLOAT, 2, "float16");
    /// The upper half of a `float`.
    public static final DataType BFLOAT16 = new DataType(Kind.FLOAT, 2, "bfloat16");
    /// A `float`.
    public static final DataType FLOAT32 = new DataType(Kind.FLOAT, 4, "float32");
    /// A `double`.
    public static final DataType FLOAT64 = new DataType(Kind.FLOAT, 8, "float64");
    /// Two `float`s: the real and the imaginary part.
    public static final DataType COMPLEX64 = new DataType(Kind.COMPLEX, 8, "complex64");
    /// Two `double`s: the real and the imaginary part.
    public static final DataType COMPLEX128 = new DataType(Kind.COMPLEX, 16, "complex128");
    /// UTF-8 text of any length.
    public static final DataType STRING = new DataType(Kind.STRING, 8, "string");
    /// Bytes of any length.
    public static final DataType BYTES = new DataType(Kind.BYTES, 8, "bytes");

    private static final List<String> TIME_UNITS =
            List.of("Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns", "ps", "fs", "as", "generic");

    private final Kind kind;
    private final int itemSize;
    private final String name;
    private final String unit;
    private final int scale;
    private final List<Field> fields;

    /// The families of types. Later releases may add more.
    public enum Kind {
        /// [DataType#BOOL].
        BOOL,
        /// Signed integers.
        INT,
        /// Unsigned integers.
        UINT,
        /// Real floating-point numbers.
        FLOAT,
        /// Complex numbers.
        COMPLEX,
        /// [DataType#STRING].
        STRING,
        /// [DataType#BYTES].
        BYTES,
        /// [DataType#fixedString].
        FIXED_STRING,
        /// [DataType#fixedBytes].
        FIXED_BYTES,
        /// [DataType#raw].
        RAW,
        /// [DataType#datetime].
        DATETIME,
        /// [DataType#timedelta].
        TIMEDELTA,
        /// [DataType#struct].
        STRUCT
    }

    /// One member of a record.
    ///
    /// @param shape empty for a single value. Zarr v2 also allows a small array.
    public record Field(String name, DataType type, List<Long> shape) {
        /// Checks that the member has a name, positive extents and a type of fixed size.
        public Field {
            shape = List.copyOf(shape);
            if (name.isEmpty()) {
                throw new IllegalArgumentException("a field needs a name");
            }
            if (!shape.isEmpty() && Collections.min(shape) < 1) {
                throw new IllegalArgumentException("field \"" + name + "\" cannot have the shape " + shape);
            }
            if (type.isVariableLength()) {
                throw new IllegalArgumentException(
                        "field \"" + name + "\" cannot have the variable-length type " + type);
            }
        }

        /// A member that holds one value.
        public Field(String name, DataType type) {
            this(name, type, List.of());
        }

        /// The bytes that this member takes in a record.
        public int byteSize() {
            int size = type.itemSize;
            for (long extent : shape) {
                size = checkSize(Math.min(extent, MAX_ITEM_SIZE + 1L) * size);
            }
            return size;
        }
    }

    private DataType(Kind kind, int itemSize, String name) {
        this(kind, itemSize, name, "", 1, List.of());
    }

    private DataType(Kind kind, int itemSize, String name, String unit, int scale, List<Field> fields) {
        this.kind = kind;
        this.itemSize = itemSize;
        this.name = name;
        this.unit = unit;
        this.scale = scale;
        this.fields = fields;
    }

    /// Up to `codePoints` UTF-32 characters, padded with zeros: NumPy's `U`.
    public static DataType fixedString(int codePoints) {
        return new DataType(Kind.FIXED_STRING, checkSize(4L * codePoints), "utf32[" + codePoints + "]");
    }

    /// Up to `length` bytes, padded with zeros: NumPy's `S`.
    public static DataType fixedBytes(int length) {
        return new DataType(Kind.FIXED_BYTES, checkSize(length), "bytes[" + length + "]");
    }

    /// Exactly `length` bytes without a meaning: NumPy's `V`, and Zarr v3's `r8`, `r16` and so on.
    public static DataType raw(int length) {
        return new DataType(Kind.RAW, checkSize(length), "raw[" + length + "]");
    }

    /// A 64-bit count of `scale` `unit`s since 1970, where [Long#MIN_VALUE] means "not a time".
    ///
    /// @param unit NumPy's: `Y M W D h m s ms us ns ps fs as`, or `generic`
    public static DataType datetime(String unit, int scale) {
        return time(Kind.DATETIME, "datetime64", unit, scale);
    }

    /// A 64-bit count of `scale` `unit`s, with the units of [#datetime].
    public static DataType timedelta(String unit, int scale) {
        return time(Kind.TIMEDELTA, "timedelta64", unit, scale);
    }

    private static DataType time(Kind kind, String family, String unit, int scale) {
        if (!TIME_UNITS.contains(unit) || scale < 1) {
            throw new IllegalArgumentException(
                    "no such time step: " + scale + " \"" + unit + "\"; the units are " + TIME_UNITS);
        }
        String step = scale == 1 ? unit : scale + unit;
        return new DataType(kind, 8, family + "[" + step + "]", unit, scale, List.of());
    }

    /// A record whose members follow one another without padding.
    public static DataType struct(List<Field> fields) {
        Set<String> names = new HashSet<>();
        StringBuilder name = new StringBuilder("struct{");
        long size = 0;
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw new IllegalArgumentException("two fields are named \"" + field.name() + "\"");
            }
            name.append(size == 0 ? "" : ", ").append(field.name()).append(": ").append(field.type());
            name.append(field.shape().isEmpty() ? "" : field.shape());
            size += field.byteSize();
        }
        return new DataType(Kind.STRUCT, checkSize(size), name.append('}').toString(), "", 1, List.copyOf(fields));
    }

    private static int checkSize(long size) {
        if (size < 1 || size > MAX_ITEM_SIZE) {
            throw new IllegalArgumentException("an element must have 1 to " + MAX_ITEM_SIZE + " bytes, not " + size);
        }
        return (int) size;
    }

    /// This type's family.
    public Kind kind() {
        return kind;
    }

    /// The bytes that an element takes in an array. That is 8 for a variable-length type, whose content
    /// lies elsewhere.
    public int itemSize() {
        return itemSize;
    }

    /// Whether this is [#STRING] or [#BYTES].
    public boolean isVariableLength() {
        return kind == Kind.STRING || kind == Kind.BYTES;
    }

    /// The unit of a time type, and empty for the others.
    public String timeUnit() {
        return unit;
    }

    /// How many units make one step of a time type, and 1 for the others.
    public int timeScale() {
        return scale;
    }

    /// The members of a record in their order, and empty for the other types.
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof DataType type && name.equals(type.name) && fields.equals(type.fields));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /// A name for people. For the constants of this class it is the Zarr v3 name.
    @Override
    public String toString() {
        return name;
    }
}
