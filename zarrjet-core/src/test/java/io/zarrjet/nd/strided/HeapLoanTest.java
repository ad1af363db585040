package io.zarrjet.nd.strided;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class HeapLoanTest {
    private static final int SIZE = 30_001;

    private final ZarrArray sevens = filled(7);
    private final ZarrArray nines = filled(9);

    private static ZarrArray empty() {
        return Zarr.newArray(DataType.INT32, SIZE).chunks(10_000).create(Store.memory());
    }

    private static ZarrArray filled(int value) {
        ZarrArray array = empty();
        array.write(":", NdArray.scalar(DataType.INT32, value));
        return array;
    }

    @Test
    void resultsThatAreCopiedOutAndClosedShareOneArray() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        sevens.read(":").close();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < 50; round++) {
            try (NdArray result = sevens.read(":")) {
                assertThat(result.toIntArray()[SIZE - 1]).isEqualTo(7);
            }
        }
        long copies = 50L * SIZE * Integer.BYTES;
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(copies * 3 / 2);
    }

    @Test
    void nothingOfAnEarlierResultShows() {
        ZarrArray sparse = empty();
        sparse.write("10000:20000", NdArray.scalar(DataType.INT32, 1));
        sevens.read(":").close();
        assertThat(sparse.read(":").toIntArray()).containsOnly(0, 1);
        sevens.read(":").close();
        assertThat(NdArray.allocate(DataType.INT32, SIZE).toIntArray()).containsOnly(0);
    }

    @Test
    void aResultThatIsClosedTwiceServesOneReadAndRefusesAccess() {
        NdArray closed = sevens.read(":");
        closed.close();
        NdArray first = nines.read(":");
        closed.close();
        assertThat(sevens.read(":").toIntArray()).containsOnly(7);
        assertThat(first.toIntArray()).containsOnly(9);
        assertThatThrownBy(closed::toIntArray).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(closed::segment).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> closed.getLong(0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> closed.set(1, 0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> sevens.write(":", closed)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void memoryThatSomebodyHoldsIsNeverUsedAgain() {
        List<Function<NdArray, NdArray>> holders = List.of(
                result -> NdArray.wrap(DataType.INT32, result.segment(), SIZE),
                result -> result.view("::2"),
                result -> result.reshape(1, SIZE),
                result -> result.transpose(0),
                result -> result.broadcastTo(2, SIZE),
                result -> result.as(DataType.UINT32));
        for (Function<NdArray, NdArray> holder : holders) {
            NdArray result = sevens.read(":");
            NdArray held = holder.apply(result);
            result.close();
            nines.read(":").close();
            assertThat(held.toIntArray()).containsOnly(7);
        }
    }
}
