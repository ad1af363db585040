package io.zarrjet.join;

import io.zarrjet.cf.CfDate;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The stretch of a dimension that one dataset covers.
///
/// @param first null like `last` if there are no steps, or their labels have no order
/// @param direction 1 if the labels rise, -1 if they fall, and 0 if there are too few to tell
/// @param names the labels if they have no order, as text does
record Span(
        String location,
        long length,
        @Nullable End first,
        @Nullable End last,
        int direction,
        List<String> names) {
    private static final long MAX_STEPS = 1L << 27;

    /// @param place on the axis: the number, or for a date, seconds
    /// @param step the distance to the next label inwards, or 0 if there is none
    record End(String label, BigDecimal place, double step) {}

    /// The span of a whole dataset, whose arrays must agree on its length.
    static Span of(PartTree members, String dimension) {
        long length = -1;
        for (PartArray member : members.arrays.values()) {
            int axis = member.axis(dimension);
            long own = axis < 0 ? length : member.values().shape()[axis];
            if (length >= 0 && own != length) {
                throw new ZarrException("the dimension " + Json.show(dimension) + " has " + own + " steps here, but "
                                + length + " in another variable")
                        .at(member.variable().location());
            }
            length = own;
        }
        String coordinate = members.coordinateOf(dimension);
        return coordinate == null
                ? new Span(members.location, length, null, null, 0, List.of())
                : of(members.location, members.array(coordinate), length);
    }

    /// The span of a coordinate's first labels.
    static Span of(String location, PartArray coordinate, long length) {
        String place = coordinate.variable().location();
        if (length > MAX_STEPS) {
            throw new UnsupportedFeatureException("a coordinate may have " + MAX_STEPS + " steps, not " + length)
                    .at(place);
        }
        try (NdArray stored = NdArray.read(coordinate.values().select(Region.ofShape(length)))) {
            ElementValues labels = new ElementValues(coordinate, stored);
            List<String> names = new ArrayList<>();
            BigDecimal before = null;
            int direction = 0;
            for (long at = 0; at < length; at++) {
                Object label = labels.at(at);
                if (label == null || (label instanceof Number number && Double.isInfinite(number.doubleValue()))) {
                    throw new ZarrException("step " + at + " has no label, and so no place in the order").at(place);
                }
                BigDecimal here = placeOf(label);
                if (here == null) {
                    names.add(ElementValues.show(label));
                } else if (before != null) {
                    int sign = here.compareTo(before);
                    if (sign == 0 || sign == -direction) {
                        throw new ZarrException("the steps are not in order: " + ElementValues.show(label) + " follows "
                                        + ElementValues.show(labels.at(at - 1)))
                                .at(place);
                    }
                    direction = sign;
                }
                before = here;
            }
            if (before == null) {
                return new Span(location, length, null, null, 0, names);
            }
            End first = end(labels, 0, Math.min(1, length - 1));
            return new Span(
                    location, length, first, end(labels, length - 1, Math.max(0, length - 2)), direction, names);
        }
    }

    private static @Nullable End end(ElementValues labels, long at, long inner) {
        BigDecimal place = placeOf(labels.at(at));
        BigDecimal next = placeOf(labels.at(inner));
        return place == null || next == null
                ? null
                : new End(
                        ElementValues.show(labels.at(at)),
                        place,
                        place.subtract(next).abs().doubleValue());
    }

    private static @Nullable BigDecimal placeOf(@Nullable Object label) {
        if (label instanceof CfDate date) {
            return BigDecimal.valueOf(date.epochDay() * 86_400).add(BigDecimal.valueOf(date.nanoOfDay(), 9));
        }
        if (label instanceof Duration time) {
            return BigDecimal.valueOf(time.getSeconds()).add(BigDecimal.valueOf(time.getNano(), 9));
        }
        if (label instanceof Double || label instanceof Float) {
            return new BigDecimal(((Number) label).doubleValue());
        }
        if (label instanceof BigInteger whole) {
            return new BigDecimal(whole);
        }
        return label instanceof Number whole ? BigDecimal.valueOf(whole.longValue()) : null;
    }

    /// The first and the last label, for people.
    String range() {
        if (first == null || last == null) {
            return names.isEmpty() ? length + " steps" : names.getFirst() + " to " + names.getLast();
        }
        return length == 1 ? first.label : first.label + " to " + last.label;
    }

    @Override
    public String toString() {
        return location + " (" + range() + ")";
    }
}
