package io.zarrjet.cf;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How an array's stored numbers stand for physical values, as xarray reads them. Immutable.
///
/// `_Unsigned` says how to read the bits. `_FillValue` and `missing_value` mark what is missing, which is NaN.
/// Any other number is multiplied by `scale_factor`, and then `add_offset` is added. Elements other than integers
/// and real numbers stand for themselves.
///
/// Two packings are equal if they have one stored type, and give each stored number the same meaning.
public final class Packing {
    private final DataType stored;
    private final DataType type;
    private final List<Number> missing;
    private final boolean scaled;
    private final double scale;
    private final double offset;

    private Packing(DataType stored, Map<String, ? extends @Nullable Object> attributes, @Nullable Number fill) {
        boolean numeric = switch (stored.kind()) {
            case INT, UINT, FLOAT -> true;
            default -> false;
        };
        Map<String, ? extends @Nullable Object> read = numeric ? attributes : Map.of();
        this.stored = stored;
        type = PackingAttributes.type(stored, read);
        missing = PackingAttributes.missing(stored, type, read, numeric ? fill : null);
        Double factor = PackingAttributes.finite(read, PackingAttributes.SCALE);
        Double added = PackingAttributes.finite(read, PackingAttributes.OFFSET);
        scaled = factor != null || added != null;
        scale = factor == null ? 1 : factor;
        offset = added == null ? 0 : added;
    }

    /// For an array of Zarr v3 or netCDF.
    ///
    /// @throws InvalidMetadataException if one of the attributes holds anything but numbers
    public static Packing of(DataType stored, Map<String, ? extends @Nullable Object> attributes) {
        return new Packing(stored, attributes, null);
    }

    /// For an array of Zarr v2. Where that names its axes for xarray or netCDF, a fill value that is not null takes
    /// the place of the attribute `_FillValue`.
    ///
    /// @throws InvalidMetadataException if one of the attributes holds anything but numbers
    public static Packing ofZarrV2(
            DataType stored, Map<String, ? extends @Nullable Object> attributes, @Nullable Number fill) {
        boolean named = false;
        for (String name : attributes.keySet()) {
            named |= name.equals("_ARRAY_DIMENSIONS") || name.equalsIgnoreCase("_nczarr_attr");
        }
        return new Packing(stored, attributes, named ? fill : null);
    }

    /// The type of the array.
    public DataType storedType() {
        return stored;
    }

    /// The type that the stored bits stand for. `_Unsigned` gives integers the other signedness: `"true"` for
    /// signed ones, and `"false"` for unsigned ones. [io.zarrjet.nd.NdArray#as] views a block in this way.
    public DataType type() {
        return type;
    }

    /// The type of the physical values. It is float64 if they are scaled. With only marks for missing values, it is
    /// the smaller of float32 and float64 that suits the [#type]. With neither, it is that type.
    public DataType decodedType() {
        if (!scaled && missing.isEmpty()) {
            return type;
        }
        boolean single = !scaled && type.itemSize() <= (type.kind() == DataType.Kind.FLOAT ? 4 : 2);
        return single ? DataType.FLOAT32 : DataType.FLOAT64;
    }

    /// The numbers of the [#type] that mark a missing element, `_FillValue` first. Each is a `Long`, a `BigInteger`
    /// for uint64, or a `Double`. NaN is missing anyway, and marks that no element can equal are left out.
    public List<Number> missingValues() {
        return missing;
    }

    /// Whether there is a `scale_factor` or an `add_offset`.
    public boolean isScaled() {
        return scaled;
    }

    /// The `scale_factor`, or 1. It may be negative or zero.
    public double scale() {
        return scale;
    }

    /// The `add_offset`, or 0.
    public double offset() {
        return offset;
    }

    /// Whether the stored elements are the physical values already.
    public boolean isIdentity() {
        return !scaled && missing.isEmpty() && type.equals(stored);
    }

    /// The physical value of a number of the [#type] that is not missing.
    public double unpack(double number) {
        return scaled ? number * scale + offset : number;
    }

    /// The physical values as a view of the [#decodedType], or `values` itself if this [#isIdentity].
    ///
    /// @throws IllegalArgumentException if the values are not of the [#storedType]
    public ArraySource decode(ArraySource values) {
        if (!values.dataType().equals(stored)) {
            throw new IllegalArgumentException("the packing is for " + stored + ", not " + values.dataType());
        }
        return isIdentity() ? values : new UnpackedSource(values, this);
    }

    /// Physical values, which are integers or real numbers, as a view of the [#storedType]. Scaled values take the
    /// nearest step, and NaN the first of the [#missingValues].
    ///
    /// Reading it throws [IllegalArgumentException] at a value that this packing cannot hold: one out of range, a
    /// fraction among unscaled integers, one that would become a mark, or NaN among integers without a mark.
    public ArraySource encode(ArraySource physical) {
        return isIdentity() && physical.dataType().equals(stored) ? physical : new PackedSource(physical, this);
    }

    /// An array's attributes as they suit its physical values: without those of the packing, and with a packed
    /// `valid_range`, `valid_min` or `valid_max` unpacked.
    public Map<String, @Nullable Object> decodedAttributes(Map<String, ? extends @Nullable Object> attributes) {
        return PackingAttributes.decoded(this, attributes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Packing packing
                && stored.equals(packing.stored)
                && type.equals(packing.type)
                && scale == packing.scale
                && offset == packing.offset
                && missing.size() == packing.missing.size()
                && missing.containsAll(packing.missing);
    }

    @Override
    public int hashCode() {
        return Objects.hash(stored, type, scale + 0.0, offset + 0.0);
    }

    /// For people, such as `int16 * 0.01 + 270.0, missing -9999`.
    @Override
    public String toString() {
        String marks = missing.toString();
        return type
                + (scaled ? " * " + scale + " + " + offset : "")
                + (missing.isEmpty() ? "" : ", missing " + marks.substring(1, marks.length() - 1));
    }
}
