package io.zarrjet.nd;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransposeTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 8, 16})
    void aTransposedCopyPutsEveryElementInItsPlace(int itemSize) {
        DataType type = DataType.raw(itemSize);
        byte[] bytes = new byte[70 * 3 * 131 * itemSize];
        new Random(itemSize).nextBytes(bytes);
        NdArray source = NdArray.wrap(type, MemorySegment.ofArray(bytes), 70, 3, 131);
        NdArray target = NdArray.allocate(type, 131, 3, 70);

        target.copyFrom(source.transpose(2, 1, 0));

        for (Region element : Region.ofShape(70, 3, 131).tiles(1, 1, 1)) {
            long[] at = element.start();
            assertThat(target.getBytes(at[2], at[1], at[0])).isEqualTo(source.getBytes(at));
        }
    }
}
