package io.zarrjet.join;

import io.zarrjet.format.json.Json;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.source.ViewPulls;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Checks that datasets can follow a given one along a dimension. Safe for several threads.
///
/// They must have the same variables, on the same grid, in the same units and calendar. Those without the dimension
/// must have equal values, however they are stored.
final class Agreement {
    /// Attributes that give numbers a meaning which no conversion here could keep.
    private static final List<String> BINDING = List.of("flag_values", "flag_masks", "flag_meanings", "positive");

    /// Variables up to this size, such as coordinates, are read only once from the model.
    private static final long KEPT_ELEMENTS = 1 << 16;

    private final PartTree model;
    private final String dimension;
    private final Map<String, NdArray> kept = new ConcurrentHashMap<>();
    /// The paths of the model's times that have been found to be all [GregorianDates].
    private final Set<String> gregorian = ConcurrentHashMap.newKeySet();

    Agreement(PartTree model, String dimension) {
        this.model = model;
        this.dimension = dimension;
    }

    /// @param whole whether `other` must also have all of the model's variables that lack the dimension
    void check(PartTree other, boolean whole) {
        model.arrays.forEach((path, member) -> {
            if (!other.arrays.containsKey(path) && whole) {
                throw lacks(path, model, other);
            } else if (!other.arrays.containsKey(path) && member.axis(dimension) >= 0) {
                throw new ZarrException(model.location + " has the variable " + PartTree.show(path) + ", but "
                        + other.location + " has not; all variables along " + Json.show(dimension) + " must grow");
            }
        });
        other.arrays.forEach((path, member) -> {
            if (!model.arrays.containsKey(path)) {
                throw lacks(path, other, model);
            }
            checkForm(path, model.array(path), member, other);
        });
        other.arrays.forEach((path, member) -> {
            if (member.axis(dimension) < 0) {
                checkValues(path, model.array(path), member, other);
            }
        });
    }

    private static ZarrException lacks(String path, PartTree having, PartTree lacking) {
        return new ZarrException(having.location + " has the variable " + PartTree.show(path) + ", but "
                + lacking.location + " has not; both must have the same variables, or choose some with --vars");
    }

    private void checkForm(String path, PartArray own, PartArray next, PartTree other) {
        require("the dimensions", path, own.dimensions(), next.dimensions(), other);
        int axis = own.axis(dimension);
        if (axis != own.dimensions().lastIndexOf(dimension)) {
            throw new ZarrException("this has the dimension " + Json.show(dimension) + " twice, and cannot be joined")
                    .at(own.variable().location());
        }
        long[] shape = own.values().shape();
        long[] given = next.values().shape();
        if (!Arrays.equals(axis < 0 ? shape : Shapes.withExtent(shape, axis, given[axis]), given)) {
            throw differs("the grid", path, Json.listOf(shape), Json.listOf(given), other);
        }
        boolean texts = PaddedText.isText(own.type())
                && own.type().kind() == next.type().kind();
        // Without the dimension nothing is converted, and xarray's Zarr has a fixed width where its netCDF has none.
        texts |= axis < 0 && isString(own) && isString(next);
        if (!texts && (!own.isNumeric() || !next.isNumeric())) {
            require("the type", path, own.type().toString(), next.type().toString(), other);
        }
        if (own.times() == null || next.times() == null) {
            require("the units", path, text(own, PartArray.UNITS), text(next, PartArray.UNITS), other);
            require("the calendar", path, text(own, PartArray.CALENDAR), text(next, PartArray.CALENDAR), other);
        } else if (own.calendar() != next.calendar() && !haveSameDates(path, own, next)) {
            require("the calendar", path, String.valueOf(own.calendar()), String.valueOf(next.calendar()), other);
        }
        for (String name : BINDING) {
            require("the attribute " + name, path, text(own, name), text(next, name), other);
        }
    }

    private static boolean isString(PartArray member) {
        return member.type().kind() == DataType.Kind.STRING || member.type().kind() == DataType.Kind.FIXED_STRING;
    }

    private boolean haveSameDates(String path, PartArray own, PartArray next) {
        if (!GregorianDates.isGregorian(own.calendar()) || !GregorianDates.isGregorian(next.calendar())) {
            return false;
        }
        if (!gregorian.contains(path) && GregorianDates.areShared(own)) {
            gregorian.add(path);
        }
        return gregorian.contains(path) && GregorianDates.areShared(next);
    }

    private static @Nullable Object text(PartArray member, String attribute) {
        Object value = member.attribute(attribute);
        // Fortran pads with blanks, and C leaves its terminator.
        return value instanceof String text ? text.trim() : plain(value);
    }

    /// An attribute's value in a form that can be compared, whichever format gave it.
    static @Nullable Object plain(@Nullable Object value) {
        return value == null || value instanceof String
                ? value
                : Json.copyOf(Map.of("", value)).get("");
    }

    private void checkValues(String path, PartArray own, PartArray next, PartTree other) {
        Region all = Region.ofShape(own.values().shape());
        boolean alike = own.packing().equals(next.packing())
                && Objects.equals(own.times(), next.times())
                && !own.type().isVariableLength();
        for (Region piece :
                ViewPulls.pieces(own.values(), all, Math.max(8, own.type().itemSize()))) {
            boolean small = piece.equals(all) && all.size() <= KEPT_ELEMENTS;
            try (NdArray large = small ? null : NdArray.read(own.values().select(piece));
                    NdArray right = NdArray.read(next.values().select(piece))) {
                NdArray left = large != null ? large : kept(path, own);
                if (!alike || left.segment().mismatch(right.segment()) >= 0) {
                    compare(path, piece, new ElementValues(own, left), new ElementValues(next, right), other);
                }
            }
        }
    }

    private NdArray kept(String path, PartArray own) {
        NdArray values = kept.get(path);
        if (values == null) {
            values = NdArray.read(own.values());
            kept.put(path, values);
        }
        return values;
    }

    private void compare(String path, Region piece, ElementValues own, ElementValues next, PartTree other) {
        for (long position = 0; position < piece.size(); position++) {
            Object left = own.at(position);
            Object right = next.at(position);
            if (!ElementValues.same(left, right)) {
                long[] index = Shapes.plus(Shapes.unravel(position, piece.shape()), piece.start());
                throw new ZarrException(PartTree.show(path) + " does not have the dimension " + Json.show(dimension)
                        + ", and so must be equal everywhere; but at " + Arrays.toString(index) + " it is "
                        + ElementValues.show(left) + " in " + model.location + ", and " + ElementValues.show(right)
                        + " in "
                        + other.location);
            }
        }
    }

    private void require(String what, String path, @Nullable Object own, @Nullable Object next, PartTree other) {
        if (!Objects.equals(own, next)) {
            throw differs(what, path, own, next, other);
        }
    }

    private ZarrException differs(
            String what, String path, @Nullable Object own, @Nullable Object next, PartTree other) {
        return new ZarrException("there is a difference in " + what + " of " + PartTree.show(path) + ": "
                + (own == null ? "none" : Json.show(own)) + " in " + model.location + ", and "
                + (next == null ? "none" : Json.show(next)) + " in " + other.location);
    }
}
