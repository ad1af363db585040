package io.zarrjet.dataset;

import io.zarrjet.cf.CfCalendar;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The labels of the points along one axis: numbers, dates or text. Safe for several threads.
///
/// They are read when the first is wanted, once, and are then held in memory. They may take up to 1 GiB as stored.
public final class Coordinate {
    private static final long MAX_BYTES = 1L << 30;

    private final Variable variable;
    private final String dimension;
    /// The coordinate that this is a part of, whose labels may have been read already.
    private final @Nullable Coordinate whole;
    /// Whether the last axis holds the characters of each label, as in netCDF-3.
    private final boolean spelled;

    private final long size;
    private final @Nullable CfCalendar calendar;
    private final @Nullable String notTimes;
    private volatile @Nullable NdArray stored;

    private Coordinate(Variable variable, String dimension, @Nullable Coordinate whole, boolean spelled) {
        this.variable = variable;
        this.dimension = dimension;
        this.whole = whole;
        this.spelled = spelled;
        long[] shape = variable.shape();
        size = shape.length > (spelled ? 1 : 0) ? shape[0] : 1;
        DataType type = variable.source().values().dataType();
        TimeUnits units = null;
        String problem = null;
        try {
            units = variable.timeUnits();
        } catch (InvalidMetadataException e) {
            problem = e.problem();
        }
        boolean datetime =
                type.kind() == DataType.Kind.DATETIME && !type.timeUnit().equals("generic");
        calendar = datetime ? CfCalendar.PROLEPTIC_GREGORIAN : units == null ? null : units.calendar();
        notTimes = problem;
    }

    /// Null unless a whole variable has one label for each point of one axis.
    static @Nullable Coordinate of(Variable variable) {
        List<@Nullable String> names = variable.dimensionNames();
        DataType type = variable.source().values().dataType();
        boolean spelled = names.size() == 2 && type.equals(DataType.fixedBytes(1));
        boolean labels = switch (type.kind()) {
            case COMPLEX, RAW, STRUCT -> false;
            default -> names.size() == 1 || spelled;
        };
        return labels
                ? new Coordinate(variable, Objects.requireNonNullElse(names.getFirst(), variable.name()), null, spelled)
                : null;
    }

    /// Some of the labels, by position. Only those are read, unless all have been already.
    ///
    /// @throws IndexOutOfBoundsException if the index does not fit the [#size]
    public Coordinate select(Index index) {
        return new Coordinate(variable.select(Selection.of(index)), dimension, whole == null ? this : whole, spelled);
    }

    void checkLength(long extent, String user) {
        if (size != extent) {
            throw new InvalidMetadataException("the axis " + dimension + " has " + extent + " points, but "
                            + variable.location() + " has " + size)
                    .at(user);
        }
    }

    /// The name of its variable.
    public String name() {
        return variable.name();
    }

    /// The name of the axis that it labels.
    String dimension() {
        return dimension;
    }

    /// The array of the labels, selected like the variable that gave this, and not decoded.
    public Variable variable() {
        return variable;
    }

    /// The number of labels.
    public long size() {
        return size;
    }

    /// The calendar of the labels, or null if they are no dates. Times whose units are not understood are numbers.
    public @Nullable CfCalendar calendar() {
        return calendar;
    }

    /// Why the labels are numbers although they count time, or null.
    @Nullable
    String notTimes() {
        return notTimes;
    }

    boolean isText() {
        return switch (variable.source().values().dataType().kind()) {
            case STRING, FIXED_STRING, BYTES, FIXED_BYTES -> true;
            default -> false;
        };
    }

    /// The label of a point, decoded: a [io.zarrjet.cf.CfDate], a `Number` or a `String`, or null if it is missing.
    ///
    /// @throws IndexOutOfBoundsException unless the position is from 0 to below the [#size]
    public @Nullable Object label(long position) {
        Objects.checkIndex(position, size);
        NdArray labels = stored();
        if (spelled) {
            return new String(labels.view(Selection.of(Index.at(position))).toByteArray(), StandardCharsets.UTF_8)
                    .split("\0", 2)[0].stripTrailing();
        }
        if (calendar != null) {
            return variable.date(labels, position);
        }
        if (variable.meaning().isNumeric()) {
            return variable.meaning().number(labels, position);
        }
        if (isText()) {
            return labels.getString(position);
        }
        return labels.getLong(position) == Long.MIN_VALUE ? null : labels.getLong(position);
    }

    /// With an axis of the [#size], also where the selection has dropped it.
    NdArray stored() {
        NdArray labels = stored;
        return labels != null ? labels : read();
    }

    private synchronized NdArray read() {
        NdArray labels = stored;
        if (labels == null) {
            NdArray all = whole == null ? null : whole.stored;
            ArraySource source = all == null
                    ? variable.stored()
                    : all.reshape(variable.source().values().shape()).select(variable.selection());
            long[] shape = source.shape();
            long width = spelled ? shape[shape.length - 1] : 1;
            if ((double) size * (double) width * source.dataType().itemSize() > MAX_BYTES) {
                throw new UnsupportedFeatureException("a coordinate may take 1 GiB, and this has " + size + " labels")
                        .at(variable.location());
            }
            labels = NdArray.read(source);
            labels = spelled ? labels.reshape(size, width) : labels.reshape(size);
            stored = labels;
        }
        return labels;
    }
}
