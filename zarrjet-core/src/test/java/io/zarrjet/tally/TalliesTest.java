package io.zarrjet.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.testing.NumericTypes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class TalliesTest {
    static final List<DataType> TYPES = NumericTypes.NUMBERS;

    /// Integers have any bits, and real numbers are sometimes NaN. The first number recurs.
    private static NdArray numbers(DataType type, Random random, long... shape) {
        NdArray values = NdArray.allocate(type, shape);
        long first = 0;
        for (long i = 0; i < values.size(); i++) {
            double real = i > 0 && random.nextInt(9) == 0 ? Double.NaN : 50 * random.nextGaussian();
            long bits = type.kind() == DataType.Kind.FLOAT ? Numbers.floatBits(type, real) : random.nextLong();
            first = i == 0 ? bits : first;
            Numbers.setBits(values.segment(), i * type.itemSize(), type.itemSize(), i % 7 == 0 ? first : bits);
        }
        return values;
    }

    @ParameterizedTest
    @FieldSource("TYPES")
    void aTallyIsWhatAPlainLoopFinds(DataType type) {
        NdArray values = numbers(type, new Random(1), 4500);
        for (boolean marked : new boolean[] {false, true}) {
            List<Number> present = new ArrayList<>();
            for (long i = 0; i < values.size(); i++) {
                if (!Double.isNaN(values.getDouble(i))
                        && !(marked && values.get(i).equals(values.get(0)))) {
                    present.add((Number) values.get(i));
                }
            }
            present.sort(Comparator.comparingDouble(Number::doubleValue));
            TallyForm form = TallyForm.of(type).withMin().withMax().withSum().withSpread();
            Tally tally = Tally.of(marked ? form.withMissing(values.view("0")) : form, values);

            double sum = present.stream().mapToDouble(Number::doubleValue).sum();
            double variance = present.stream()
                    .mapToDouble(each -> Math.pow(each.doubleValue() - sum / present.size(), 2) / present.size())
                    .sum();
            assertThat(tally.count()).isEqualTo(present.size());
            assertThat(tally.min()).isEqualTo(present.getFirst());
            assertThat(tally.max()).isEqualTo(present.getLast());
            assertThat(tally.sum()).isCloseTo(sum, within(1e-11 * Math.abs(sum)));
            assertThat(tally.variance()).isCloseTo(variance, within(1e-12 * variance));
            if (type.kind() != DataType.Kind.FLOAT) {
                assertThat(tally.exactSum())
                        .isEqualTo(present.stream()
                                .map(each -> new BigInteger(each.toString()))
                                .reduce(BigInteger.ZERO, BigInteger::add));
            }
        }
    }

    @ParameterizedTest
    @FieldSource("TYPES")
    void javaGivesTheBitsThatCGives(DataType type) {
        assumeTrue(TallyKernels.areLoaded(), "built without the kernels");
        Random random = new Random(2);
        for (long[] shape : new long[][] {{3, 5, 700}, {2100, 1, 3}, {4, 9, 1}}) {
            NdArray values = numbers(type, random, shape);
            TallyForm plain = TallyForm.of(type);
            for (int kept = 0; kept < 8; kept++) {
                long[] steps = new long[3];
                long cells = 1;
                for (int axis = 2; axis >= 0; axis--) {
                    steps[axis] = (kept >> axis & 1) * cells;
                    cells *= steps[axis] == 0 ? 1 : shape[axis];
                }
                boolean weighted = random.nextBoolean();
                TallyForm form = random.nextBoolean() ? plain : plain.withMissing(values.view("0,0,0"));
                form = (weighted
                                ? form.withWeightedSum()
                                : form.withMin().withMax().withSum())
                        .withSpread();
                try (Tallies inC = Tallies.empty(form, cells);
                        Tallies inJava = Tallies.empty(form, cells)) {
                    inC.add(values, 0, steps, weighted ? 0.3 : 1, true);
                    inJava.add(values, 0, steps, weighted ? 0.3 : 1, false);
                    assertThat(inJava.memory().toArray(Layouts.LONG))
                            .isEqualTo(inC.memory().toArray(Layouts.LONG));
                }
            }
        }
    }

    @Test
    void aBroadcastValueIsLookedAtOnce() {
        Tally tally = Tally.of(NdArray.scalar(DataType.INT64, -1L << 62).broadcastTo(1L << 30, 1L << 30));
        assertThat(tally.count()).isEqualTo(1L << 60);
        assertThat(tally.exactSum()).isEqualTo(BigInteger.ONE.shiftLeft(122).negate());
    }

    @Test
    void infinitiesAndZerosAreInOrder() {
        for (DataType type : NumericTypes.FLOATS) {
            NdArray values = NdArray.allocate(type, 4);
            values.set(-0.0, 1);
            values.set(Double.NEGATIVE_INFINITY, 2);
            values.set(Double.NaN, 3);
            assertThat(Tally.of(values).min().doubleValue()).isEqualTo(Double.NEGATIVE_INFINITY);
            assertThat(Tally.of(values.view("0:2")).minWord()).isEqualTo(Double.doubleToLongBits(-0.0));
            assertThat(Tally.of(values.view("::-1")).maxWord()).isZero();
            assertThat(Tally.of(values.view("3:")).max()).isNull();
        }
    }
}
