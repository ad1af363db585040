package io.zarrjet.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.index.Ordinals;
import io.zarrjet.index.ValueSet;
import io.zarrjet.nd.DataType;
import io.zarrjet.testing.NumericTypes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockScanTest {
    private static final List<DataType> TYPES = NumericTypes.NUMBERS;

    @Test
    void nativeAndHeapMemoryGiveTheMarksOfAPlainLoop() {
        Random random = new Random(16);
        for (int round = 0; round < 20 * TYPES.size(); round++) {
            Ordinals ordinals = new Ordinals(TYPES.get(round % TYPES.size()));
            int size = ordinals.type().itemSize();
            long[] values =
                    random.longs(1 + random.nextInt(300)).map(ordinals::ofBits).toArray();
            ValueSet sought = ValueSet.none(ordinals);
            for (int ranges = random.nextInt(3); ranges > 0; ranges--) {
                long one = values[random.nextInt(values.length)];
                long other = values[random.nextInt(values.length)];
                sought = sought.plus(Math.min(one, other), Math.max(one, other));
            }
            sought = random.nextBoolean() ? sought : sought.complement();
            MemorySegment heap = MemorySegment.ofArray(new byte[values.length * size]);
            BitSet expected = new BitSet();
            for (int i = 0; i < values.length; i++) {
                heap.asSlice((long) i * size)
                        .copyFrom(ordinals.scalar(values[i]).segment());
                expected.set(i, sought.has(values[i]));
            }
            MemorySegment unaligned =
                    Arena.ofAuto().allocate(heap.byteSize() + 1).asSlice(1).copyFrom(heap);
            assertThat(BitSet.valueOf(BlockScan.hits(heap, sought))).isEqualTo(expected);
            assertThat(BitSet.valueOf(BlockScan.hits(unaligned, sought))).isEqualTo(expected);
        }
    }
}
