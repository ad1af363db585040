package io.zarrjet.join;

import io.zarrjet.cf.Packing;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.format.metadata.TypesV3;
import io.zarrjet.nd.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The one plain form for a variable that the parts of a join store in different ways.
///
/// @param type the name of the type, which is not packed
/// @param width the bytes of each element if it is [PaddedText], and else 0
/// @param units of time, or null for other values
record CommonForm(String type, int width, @Nullable String units) implements Serializable {
    private static final List<String> UNITS =
            List.of("days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds");

    /// The form that holds all values of some encodings exactly. Times count from the epoch of the first.
    static CommonForm of(Encoding first, Collection<Encoding> all) {
        List<Packing> packings = all.stream().map(Encoding::packing).toList();
        boolean whole = packings.stream().allMatch(packing -> PartArray.isInteger(packing.decodedType()));
        TimeUnits epoch = first.times();
        if (epoch != null) {
            return new CommonForm((whole ? DataType.INT64 : DataType.FLOAT64).toString(), 0, common(epoch, all));
        }
        List<DataType> types = packings.stream().map(Packing::decodedType).toList();
        if (PaddedText.isText(first.packing().type())) {
            DataType widest = Collections.max(types, Comparator.comparingInt(DataType::itemSize));
            return new CommonForm(widest.toString(), widest.itemSize(), null);
        }
        if (whole) {
            boolean unsigned = types.stream().allMatch(type -> type.kind() == DataType.Kind.UINT);
            int bytes = 1;
            for (DataType type : types) {
                bytes = Math.max(bytes, type.itemSize() * (unsigned || type.kind() == DataType.Kind.INT ? 1 : 2));
            }
            return new CommonForm((unsigned ? "uint" : "int") + 8 * Math.min(bytes, 8), 0, null);
        }
        boolean single = types.stream().allMatch(type -> type.itemSize() <= (PartArray.isInteger(type) ? 2 : 4));
        return new CommonForm((single ? DataType.FLOAT32 : DataType.FLOAT64).toString(), 0, null);
    }

    /// @param own the type of any one part
    DataType dataType(DataType own) {
        return switch (own.kind()) {
            case FIXED_STRING -> DataType.fixedString(width / Integer.BYTES);
            case FIXED_BYTES -> DataType.fixedBytes(width);
            default -> Objects.requireNonNull(TypesV3.simple(type));
        };
    }

    /// The end of a sentence about the variable.
    String describe() {
        if (units != null) {
            return " counts time differently from file to file, so it is moved to one epoch: " + units + ", as " + type;
        }
        return width > 0
                ? " has another width from file to file, so it takes the greatest: " + type
                : " is packed or typed differently from file to file, so it is unpacked to " + type;
    }

    /// The first's units, or else the longest in which all steps, and the distances of all epochs, are whole.
    private static String common(TimeUnits first, Collection<Encoding> all) {
        List<TimeUnits> choices = new ArrayList<>(List.of(first));
        UNITS.forEach(unit -> choices.add(TimeUnits.of(unit, first.epoch())));
        return choices.stream()
                .filter(choice -> all.stream().allMatch(encoding -> divides(choice, encoding.times())))
                .findFirst()
                .orElseThrow()
                .toString();
    }

    private static boolean divides(TimeUnits choice, @Nullable TimeUnits own) {
        return own != null
                && own.step().toNanos() % choice.step().toNanos() == 0
                && choice.count(own.epoch()).scale() <= 0;
    }
}
