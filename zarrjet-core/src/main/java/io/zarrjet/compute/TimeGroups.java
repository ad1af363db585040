package io.zarrjet.compute;

import io.zarrjet.cf.CfDate;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Coordinate;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Deals the steps of a time axis out to groups, which take its place in a result. A step without a date is in
/// none.
final class TimeGroups {
    private static final int MAX_PERIODS = 10_000_000;
    private static final List<String> SEASONS = List.of("DJF", "JJA", "MAM", "SON");
    private static final int[] SEASON_OF_MONTH = {0, 0, 2, 2, 2, 1, 1, 1, 3, 3, 3, 0};
    private static final long NO_DATE = Long.MIN_VALUE;

    private final int axis;
    private final int[] groups;
    private final String name;
    private final SourceNode.Array labels;
    private final BitSet empty = new BitSet();

    /// @param steps the key of each step
    /// @param keys the key of each group, in rising order
    private TimeGroups(int axis, long[] steps, long[] keys, String name, NdArray labels, Map<String, ?> attributes) {
        this.axis = axis;
        this.name = name;
        this.labels = new SourceNode.Array(labels, attributes, List.of(name));
        groups = new int[steps.length];
        empty.set(0, keys.length);
        for (int step = 0; step < steps.length; step++) {
            groups[step] = steps[step] == NO_DATE ? -1 : Arrays.binarySearch(keys, steps[step]);
            if (groups[step] >= 0) {
                empty.clear(groups[step]);
            }
        }
    }

    /// Of several axes with dates, it takes the one that is to be reduced.
    ///
    /// @param resamples whether the groups are periods
    /// @param over the axes to reduce, if any were named
    static TimeGroups of(Variable variable, DatePart by, boolean resamples, @Nullable BitSet over) {
        BitSet dated = new BitSet();
        for (int axis = 0; axis < variable.shape().length; axis++) {
            Coordinate coordinate = variable.coordinate(axis);
            dated.set(axis, coordinate != null && coordinate.calendar() != null);
        }
        if (dated.isEmpty()) {
            throw new IllegalArgumentException(variable.location() + " has no axis of dates, whose coordinate has units"
                    + " such as \"hours since 2020-01-01\"; " + ReducedAxes.describe(variable));
        }
        if (dated.cardinality() > 1 && over != null) {
            dated.and(over);
        }
        if (dated.cardinality() != 1) {
            throw new IllegalArgumentException(variable.location()
                    + " has several axes of dates, so name one among those to reduce over; "
                    + ReducedAxes.describe(variable));
        }
        int axis = dated.nextSetBit(0);
        Coordinate times = Objects.requireNonNull(variable.coordinate(axis));
        int clash = variable.dimensionNames().indexOf(by.toString());
        if (!resamples && clash >= 0 && clash != axis && (over == null || !over.get(clash))) {
            throw new IllegalArgumentException(variable.location() + " has an axis named " + by + " already");
        }
        return resamples ? every(by, axis, times, times.name()) : by(by, axis, times);
    }

    /// A group for each value of a part that occurs.
    private static TimeGroups by(DatePart part, int axis, Coordinate times) {
        long[] steps = new long[Math.toIntExact(times.size())];
        TreeSet<Long> met = new TreeSet<>();
        for (int step = 0; step < steps.length; step++) {
            steps[step] = times.label(step) instanceof CfDate date ? partOf(date, part) : NO_DATE;
            met.add(steps[step]);
        }
        met.remove(NO_DATE);
        long[] keys = met.stream().mapToLong(Long::longValue).toArray();
        NdArray labels = part == DatePart.SEASON
                ? NdArray.of(
                        met.stream().map(key -> SEASONS.get(key.intValue())).toArray(String[]::new))
                : NdArray.of(keys);
        return new TimeGroups(axis, steps, keys, part.toString(), labels, Map.of());
    }

    private static long partOf(CfDate date, DatePart part) {
        return switch (part) {
            case YEAR -> date.year();
            case MONTH -> date.month();
            case DAY -> date.day();
            case SEASON -> SEASON_OF_MONTH[date.month() - 1];
            case DAY_OF_YEAR -> date.dayOfYear();
        };
    }

    /// A group for each year, month or day from the first to the last, labelled by its start.
    private static TimeGroups every(DatePart period, int axis, Coordinate times, String name) {
        long[] steps = new long[Math.toIntExact(times.size())];
        CfDate first = null;
        long lastDay = NO_DATE;
        for (int step = 0; step < steps.length; step++) {
            CfDate start = times.label(step) instanceof CfDate date ? startOf(date, period) : null;
            steps[step] = start == null ? NO_DATE : start.epochDay();
            first = start != null && (first == null || start.compareTo(first) < 0) ? start : first;
            lastDay = Math.max(lastDay, steps[step]);
        }
        List<Long> days = new ArrayList<>();
        for (CfDate start = first; start != null && start.epochDay() <= lastDay; start = after(start, period)) {
            if (days.size() == MAX_PERIODS) {
                throw new UnsupportedFeatureException("the times span more than " + MAX_PERIODS + " " + period + "s")
                        .at(times.variable().location());
            }
            days.add(start.epochDay());
        }
        long[] keys = days.stream().mapToLong(Long::longValue).toArray();
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        for (String kept : List.of("standard_name", "long_name", "axis")) {
            if (times.variable().attributes().get(kept) instanceof String text) {
                attributes.put(kept, text);
            }
        }
        if (first != null) {
            attributes.put("units", TimeUnits.of("days", first).toString());
            attributes.put("calendar", first.calendar().toString());
        }
        NdArray labels =
                NdArray.of(Arrays.stream(keys).map(day -> day - keys[0]).toArray());
        return new TimeGroups(axis, steps, keys, name, labels, attributes);
    }

    private static CfDate startOf(CfDate date, DatePart period) {
        return date.calendar()
                .date(date.year(), period == DatePart.YEAR ? 1 : date.month(), period == DatePart.DAY ? date.day() : 1);
    }

    private static CfDate after(CfDate start, DatePart period) {
        return switch (period) {
            case YEAR -> start.startOfNextYear();
            case MONTH -> start.startOfNextMonth();
            default -> start.plusDays(1);
        };
    }

    int axis() {
        return axis;
    }

    long size() {
        return labels.values().shape()[0];
    }

    /// The group of a step, or -1.
    int of(long step) {
        return groups[(int) step];
    }

    /// The groups without a step. It must not be changed.
    BitSet empty() {
        return empty;
    }

    /// The name of the result's axis.
    String name() {
        return name;
    }

    /// The coordinate of the result's axis.
    SourceNode.Array labels() {
        return labels;
    }
}
