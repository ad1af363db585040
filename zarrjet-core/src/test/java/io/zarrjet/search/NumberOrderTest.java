package io.zarrjet.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.cf.Packing;
import io.zarrjet.format.json.Json;
import io.zarrjet.nd.DataType;
import java.math.BigInteger;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NumberOrderTest {
    @Test
    void aThresholdInPackedUnitsTakesExactlyTheNumbersThatPassIt() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            DataType type = round % 2 == 0 ? DataType.INT8 : DataType.UINT8;
            Packing packing =
                    Packing.of(type, Json.of("scale_factor", (random.nextInt(21) - 10) / 10.0, "add_offset", 0.3));
            double low = packing.unpack(random.nextInt(-200, 300));
            double from = random.nextBoolean() ? low : Math.nextUp(low);
            double to = random.nextBoolean() ? Double.POSITIVE_INFINITY : low + random.nextInt(30) / 10.0;
            long first = type.equals(DataType.INT8) ? -128 : 0;
            long[] passing = LongStream.range(first, first + 256)
                    .filter(n -> packing.unpack((double) n) >= from && packing.unpack((double) n) <= to)
                    .toArray();
            assertThat(NumberOrder.storedBetween(packing, from, to))
                    .isEqualTo(
                            passing.length == 0
                                    ? null
                                    : new NumberOrder.Bounds(passing[0], passing[passing.length - 1]));
        }
        assertThat(NumberOrder.storedBetween(
                        Packing.of(DataType.FLOAT32, Json.of("scale_factor", 2L)),
                        Double.NEGATIVE_INFINITY,
                        Math.nextDown(-3.0)))
                .isEqualTo(new NumberOrder.Bounds(Double.NEGATIVE_INFINITY, (double) Math.nextDown(-1.5f)));
        assertThat(NumberOrder.storedBetween(Packing.of(DataType.UINT64, Json.of()), 3, Double.POSITIVE_INFINITY))
                .isEqualTo(new NumberOrder.Bounds(BigInteger.valueOf(3), new BigInteger("18446744073709551615")));
    }
}
