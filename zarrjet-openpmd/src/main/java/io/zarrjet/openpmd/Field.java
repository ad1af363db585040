package io.zarrjet.openpmd;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.StoredDataset;
import io.zarrjet.openpmd.tree.UnknownNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A component of a mesh in SI units, or a slice of one. It is a plan: nothing is read before [#read] or
/// [#readInto].
///
/// The values are those of openPMD-viewer's `get_field`. A thetaMode field starts as the sum of all modes in the
/// plane at angle 0. Each method that changes the plan returns a new field.
public final class Field implements ArraySource {
    private final String location;
    private final Whole whole;
    private final Map<String, Long> fixed;

    /// A field before any slicing.
    sealed interface Whole permits CartesianField, ThetaField {
        DataType type();

        List<Axis> axes();

        /// Fills `out`, which is contiguous, from a region that is not empty.
        void read(Region region, NdArray out);
    }

    Field(String location, Whole whole) {
        this(location, whole, Map.of());
    }

    private Field(String location, Whole whole, Map<String, Long> fixed) {
        this.location = location;
        this.whole = whole;
        this.fixed = fixed;
    }

    /// The axes that have not been sliced away, slowest first.
    public List<Axis> axes() {
        return whole.axes().stream()
                .filter(axis -> !fixed.containsKey(axis.name()))
                .toList();
    }

    /// The slice across an axis, which then is gone.
    ///
    /// @param position from -1 at the lower edge, through 0 in the middle, to 1 at the upper edge
    /// @throws IllegalArgumentException if there is no such axis, or the position is outside that range
    public Field slice(String axis, double position) {
        List<String> names = axes().stream().map(Axis::name).toList();
        if (!names.contains(axis)) {
            throw new IllegalArgumentException(
                    UnknownNames.unknown("axis", axis, names).at(location).getMessage());
        }
        long size = axes().get(names.indexOf(axis)).size();
        if (!(Math.abs(position) <= 1) || size == 0) {
            throw new IllegalArgumentException(
                    size == 0
                            ? "the axis " + axis + " is empty"
                            : "a slice's position must be from -1 to 1, not " + position);
        }
        Map<String, Long> more = new HashMap<>(fixed);
        more.put(axis, Math.min(size - 1, (long) (0.5 * (position + 1) * (double) size)));
        return new Field(location, whole, more);
    }

    /// The number of azimuthal modes, counting mode 0, or 0 if the geometry is not thetaMode.
    public int modes() {
        return whole instanceof ThetaField theta ? theta.modes() : 0;
    }

    /// One azimuthal mode alone. Only its data is read.
    ///
    /// @throws IllegalArgumentException if there is no such mode
    public Field mode(int mode) {
        ThetaField theta = thetaMode("modes");
        if (mode < 0 || mode >= theta.modes()) {
            List<Integer> modes = IntStream.range(0, theta.modes()).boxed().toList();
            throw new IllegalArgumentException(
                    UnknownNames.unknown("mode", mode, modes).at(location).getMessage());
        }
        return new Field(location, theta.withMode(mode), fixed);
    }

    /// The plane through the cylinder's axis at an angle to x, in radians.
    ///
    /// @throws IllegalArgumentException if the geometry is not thetaMode
    public Field theta(double radians) {
        if (!Double.isFinite(radians)) {
            throw new IllegalArgumentException("an angle cannot be " + radians);
        }
        return reshaped(thetaMode("angles").withAngle(radians));
    }

    /// A thetaMode field on a Cartesian grid with the axes `x`, `y` and `z`, interpolated along the radius.
    ///
    /// As in openPMD-viewer, the corners outside the cylinder are extrapolated, and the radii of a grid that
    /// starts on the axis count as half a cell further out.
    ///
    /// @throws IllegalArgumentException if the geometry is not thetaMode, or the cylinder lies along `x` or `y`
    public Field volume() {
        ThetaField theta = thetaMode("volumes to reconstruct");
        if (ThetaField.takesXOrY(theta.stored().stream().map(Axis::name).toList())) {
            throw new IllegalArgumentException(location + ": a volume needs a cylinder whose axis is neither x nor y");
        }
        return reshaped(theta.withAngle(ThetaField.VOLUME));
    }

    private Field reshaped(ThetaField other) {
        if (!other.axes().stream().map(Axis::name).toList().containsAll(fixed.keySet())) {
            throw new IllegalArgumentException("choose between a plane and a volume before slicing");
        }
        return new Field(location, other, fixed);
    }

    private ThetaField thetaMode(String feature) {
        if (whole instanceof ThetaField theta) {
            return theta;
        }
        throw new IllegalArgumentException(location + ": only thetaMode fields have " + feature);
    }

    /// Reads all values into a new array.
    public NdArray read() {
        return StoredDataset.readAll(this);
    }

    /// The stored type, but float64 where integers are scaled or combined.
    @Override
    public DataType dataType() {
        return whole.type();
    }

    @Override
    public long[] shape() {
        return axes().stream().mapToLong(Axis::size).toArray();
    }

    @Override
    public long @Nullable [] blockShape() {
        long[] block = whole instanceof CartesianField plain ? plain.stored().blockShape() : null;
        return block == null
                ? null
                : IntStream.range(0, block.length)
                        .filter(axis ->
                                !fixed.containsKey(whole.axes().get(axis).name()))
                        .mapToLong(axis -> block[axis])
                        .toArray();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        StoredDataset.check(this, region, out);
        if (region.isEmpty()) {
            return;
        }
        List<Axis> all = whole.axes();
        long[] start = new long[all.size()];
        long[] extent = new long[all.size()];
        for (int axis = 0, kept = 0; axis < start.length; axis++) {
            Long index = fixed.get(all.get(axis).name());
            start[axis] = index != null ? index : region.start(kept);
            extent[axis] = index != null ? 1 : region.extent(kept++);
        }
        if (out.isContiguous()) {
            whole.read(Region.of(start, extent), out.reshape(extent));
            return;
        }
        try (NdArray packed = NdArray.allocate(dataType(), extent)) {
            whole.read(Region.of(start, extent), packed);
            out.copyFrom(packed.reshape(region.shape()));
        }
    }
}
