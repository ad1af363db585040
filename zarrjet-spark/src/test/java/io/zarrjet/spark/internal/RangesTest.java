package io.zarrjet.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RangesTest {
    private static Ranges of(long bits) {
        Ranges.Builder builder = new Ranges.Builder();
        Arrays.stream(members(bits)).forEach(member -> builder.add(member, member + 1));
        return builder.build();
    }

    private static long[] members(long bits) {
        return LongStream.range(0, 64).filter(bit -> (bits >> bit & 1) != 0).toArray();
    }

    @Test
    void rangesBehaveAsSetsOfBits() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long a = random.nextLong() | 0x7f;
            long b = round == 0 ? 0 : random.nextLong();
            assertThat(of(a).and(of(b)).toArray()).isEqualTo(members(a & b));
            assertThat(of(b).and(of(a)).toArray()).isEqualTo(members(a & b));
            assertThat(of(a).or(of(b)).toArray()).isEqualTo(members(a | b));
            assertThat(of(b).blocks(5).toArray())
                    .isEqualTo(
                            Arrays.stream(members(b)).map(i -> i / 5).distinct().toArray());
            assertThat(IntStream.range(0, 7)
                            .mapToObj(part -> of(a).share(part, 7).toArray())
                            .flatMapToLong(Arrays::stream)
                            .toArray())
                    .isEqualTo(members(a));
        }
    }

    @Test
    void sharesOfTheLargestRangeDoNotOverflow() {
        Ranges last = Ranges.of(0, Long.MAX_VALUE).share(99_999, 100_000);
        assertThat(last.end(0)).isEqualTo(Long.MAX_VALUE);
        assertThat(last.size()).isEqualTo(Long.MAX_VALUE / 100_000 + 1);
    }
}
