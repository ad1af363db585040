package io.zarrjet.nd;

import io.zarrjet.nd.strided.Shapes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/// Downsampling one element at a time, in exact arithmetic.
public final class PlainDownsampling {

    private PlainDownsampling() {}

    /// Values from all of the type's range, or from a few so that they tie. Reals have sums that are exact.
    public static NdArray random(DataType type, long[] shape, Random random) {
        NdArray values = NdArray.allocate(type, Shapes.size(shape));
        int size = type.itemSize();
        byte[] few = new byte[3 * size];
        random.nextBytes(few);
        Arrays.fill(few, 0, size, (byte) -1);
        boolean ties = random.nextBoolean();
        byte[] bytes = new byte[(int) values.size() * size];
        random.nextBytes(bytes);
        for (int i = 0; i < values.size(); i++) {
            if (type.kind() == DataType.Kind.FLOAT) {
                values.set((ties ? random.nextInt(3) - 2 : random.nextInt(200) - 100) / 4.0, i);
            } else if (type.equals(DataType.BOOL)) {
                values.set(random.nextBoolean(), i);
            } else if (ties) {
                System.arraycopy(few, random.nextInt(3) * size, bytes, i * size, size);
            }
        }
        if (type.kind() != DataType.Kind.FLOAT && !type.equals(DataType.BOOL)) {
            values.segment().copyFrom(NdArray.of(bytes).segment());
        }
        return values.reshape(shape);
    }

    public static NdArray of(NdArray values, long[] factors, Downsampling method) {
        long[] shape = values.shape();
        Arrays.setAll(shape, axis -> Math.ceilDiv(values.shape()[axis], factors[axis]));
        DataType type = values.dataType();
        NdArray result = NdArray.allocate(type, shape);
        long number = 0;
        for (Region box : Region.ofShape(values.shape()).tiles(factors)) {
            List<BigDecimal> all = new ArrayList<>();
            for (long i = 0; i < box.size(); i++) {
                all.add(exact(values.get(Shapes.plus(box.start(), Shapes.unravel(i, box.shape())))));
            }
            BigDecimal value = switch (method) {
                case NEAREST -> all.getFirst();
                case MAX -> Collections.max(all);
                case MODE ->
                    Collections.min(
                            all,
                            Comparator.comparingInt((BigDecimal one) -> -Collections.frequency(all, one))
                                    .thenComparing(Comparator.naturalOrder()));
                case MEAN ->
                    all.stream()
                            .reduce(BigDecimal.ZERO, BigDecimal::add)
                            .divide(
                                    BigDecimal.valueOf(all.size()),
                                    type.kind() == DataType.Kind.FLOAT ? 30 : 0,
                                    RoundingMode.HALF_EVEN);
            };
            Object element = switch (type.kind()) {
                case FLOAT -> value.doubleValue();
                case BOOL -> value.signum() != 0;
                default -> value.toBigIntegerExact();
            };
            result.set(element, Shapes.unravel(number++, shape));
        }
        return result;
    }

    private static BigDecimal exact(Object element) {
        if (element instanceof Float || element instanceof Double) {
            return new BigDecimal(((Number) element).doubleValue());
        }
        return new BigDecimal(element instanceof Boolean set ? (set ? "1" : "0") : element.toString());
    }
}
