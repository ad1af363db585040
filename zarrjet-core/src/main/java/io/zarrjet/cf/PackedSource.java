package io.zarrjet.cf;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Numbers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Physical values as the stored numbers of a packing, which refuses those that it cannot hold.
final class PackedSource extends ForwardingSource {
    private final Packing packing;
    private final DataType type;
    private final long[] marks;
    private final long mask;
    private final double least;
    private final double beyond;

    PackedSource(ArraySource physical, Packing packing) {
        super(physical);
        this.packing = packing;
        type = packing.type();
        for (DataType given : List.of(type, physical.dataType())) {
            if (!isInteger(given) && given.kind() != DataType.Kind.FLOAT) {
                throw new IllegalArgumentException("cannot pack " + physical.dataType() + " as " + type);
            }
        }
        int bits = 8 * type.itemSize();
        mask = -1L >>> (64 - bits);
        least = type.kind() == DataType.Kind.INT ? -Math.scalb(1.0, bits - 1) : 0;
        beyond = least + Math.scalb(1.0, bits);
        marks = packing.missingValues().stream().flatMapToLong(this::bitsOf).toArray();
    }

    /// The stored numbers that equal a mark, its own first. A real zero has two.
    private LongStream bitsOf(Number mark) {
        if (isInteger(type)) {
            return LongStream.of(mark.longValue());
        }
        double real = mark.doubleValue();
        long own = Numbers.floatBits(type, real);
        return real == 0 ? LongStream.of(own, Numbers.floatBits(type, -real)) : LongStream.of(own);
    }

    private static boolean isInteger(DataType type) {
        return type.kind() == DataType.Kind.INT || type.kind() == DataType.Kind.UINT;
    }

    @Override
    public DataType dataType() {
        return packing.storedType();
    }

    /// Null also if the input's cannot be packed, so that only a read of it fails.
    @Override
    public @Nullable NdArray fillValue() {
        NdArray physical = input().fillValue();
        if (physical == null) {
            return null;
        }
        NdArray fill = NdArray.allocate(dataType());
        try {
            new PackedSource(physical, packing).readInto(Region.ofShape(), fill);
            return fill;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        return fillValue() == null && input().fillValue() != null ? null : super.dataRegions();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        if (!out.isContiguous()) {
            try (NdArray whole = NdArray.allocate(dataType(), out.shape())) {
                readInto(region, whole);
                out.copyFrom(whole);
            }
            return;
        }
        if (!Numbers.standsFor(out.dataType(), dataType()) || out.size() != region.size()) {
            throw new IllegalArgumentException("cannot read [" + region + "] of " + dataType() + " into " + out);
        }
        DataType given = input().dataType();
        try (NdArray physical = NdArray.allocate(given, region.shape())) {
            input().readInto(region, physical);
            MemorySegment values = physical.segment();
            MemorySegment numbers = out.segment();
            for (long i = 0, count = region.size(); i < count; i++) {
                long bits = pack(given, values, i * given.itemSize());
                Numbers.setBits(numbers, i * type.itemSize(), type.itemSize(), bits);
            }
        }
    }

    private long pack(DataType given, MemorySegment values, long at) {
        double value = Numbers.getDouble(given, values, at);
        if (Double.isNaN(value) && marks.length > 0) {
            return marks[0];
        }
        double number = !packing.isScaled()
                ? value
                : value == packing.offset() ? 0 : (value - packing.offset()) / packing.scale();
        long bits;
        if (!isInteger(type)) {
            bits = Numbers.floatBits(type, number);
            if (Double.isFinite(value) && bits == Numbers.floatBits(type, number * Double.POSITIVE_INFINITY)) {
                throw refusal(value, "");
            }
        } else if (isInteger(given) && given.itemSize() == 8 && !packing.isScaled()) {
            bits = Numbers.getLong(given, values, at);
            boolean fits = type.itemSize() == 8 ? bits >= 0 || given.equals(type) : value >= least && value < beyond;
            if (!fits) {
                throw refusal(value, "");
            }
        } else {
            double whole = Math.rint(number);
            if (!(whole >= least && whole < beyond) || (whole != number && !packing.isScaled())) {
                throw refusal(value, "");
            }
            bits = whole < 0x1p63 ? (long) whole : (long) (whole - 0x1p64);
        }
        for (long mark : marks) {
            if (((bits ^ mark) & mask) == 0) {
                throw refusal(value, ", which would read as missing");
            }
        }
        return bits;
    }

    private IllegalArgumentException refusal(double value, String why) {
        return new IllegalArgumentException("the packing (" + packing + ") cannot hold " + value + why);
    }
}
