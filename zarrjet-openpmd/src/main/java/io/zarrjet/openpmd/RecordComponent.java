package io.zarrjet.openpmd;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.ConstantDataset;
import io.zarrjet.openpmd.tree.StoredDataset;
import io.zarrjet.openpmd.tree.TreeNode;
import io.zarrjet.openpmd.tree.TypedAttributes;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One array of a mesh or of a particle record, as it is stored: without [#unitSI] applied.
///
/// Only the written blocks that meet a region are read. All else is NaN, or 0 for integers, unless the file names a
/// fill value of its own.
public final class RecordComponent implements ArraySource {
    private final TreeNode node;
    final StoredDataset values;

    RecordComponent(TreeNode node, long @Nullable [] impliedShape) {
        this.node = node;
        StoredDataset stored = node.dataset();
        values = stored != null ? stored : constant(node, impliedShape);
    }

    /// Whether a record is its own only component.
    static boolean isScalar(TreeNode record) {
        return record.names().isEmpty() && (record.attributes().containsKey("value") || record.dataset() != null);
    }

    private static StoredDataset constant(TreeNode node, long @Nullable [] impliedShape) {
        TypedAttributes attributes = new TypedAttributes(node);
        Object value = node.attributes().get("value");
        NdArray scalar = switch (value instanceof List<?> one && one.size() == 1 ? one.getFirst() : value) {
            case Double real -> NdArray.scalar(DataType.FLOAT64, real);
            case Long integer -> NdArray.scalar(DataType.INT64, integer);
            case BigInteger big when big.signum() > 0 && big.bitLength() <= 64 -> NdArray.scalar(DataType.UINT64, big);
            case Boolean flag -> NdArray.scalar(DataType.BOOL, flag);
            case List<?> pair
            when pair.size() == 2 -> {
                double[] parts = attributes.perAxis("value", 2, 0);
                yield NdArray.scalar(DataType.COMPLEX128, new Complex(parts[0], parts[1]));
            }
            case null, default -> throw attributes.wrong("value", "a number, as there is no dataset");
        };
        long[] shape = impliedShape == null || attributes.has("shape") ? attributes.integers("shape") : impliedShape;
        return new ConstantDataset(node.location(), scalar, shape);
    }

    /// The factor that turns a stored value into SI units.
    public double unitSI() {
        return new TypedAttributes(node).number("unitSI", 1);
    }

    /// Whether one value stands for all elements. Its type is then the widest of its kind, such as float64.
    public boolean isConstant() {
        return values instanceof ConstantDataset;
    }

    /// The attributes, in the form of [Series#attributes].
    public Map<String, @Nullable Object> attributes() {
        return node.attributes();
    }

    TypedAttributes typedAttributes() {
        return new TypedAttributes(node);
    }

    /// The value outside the [#dataRegions], as a new array of rank 0.
    @Override
    public NdArray fillValue() {
        return values.fillValue();
    }

    /// Reads all elements into a new array.
    public NdArray read() {
        return StoredDataset.readAll(this);
    }

    @Override
    public DataType dataType() {
        return values.dataType();
    }

    @Override
    public long[] shape() {
        return values.shape();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        values.readInto(region, out);
    }

    @Override
    public long @Nullable [] blockShape() {
        return values.blockShape();
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        return values.dataRegions();
    }
}
