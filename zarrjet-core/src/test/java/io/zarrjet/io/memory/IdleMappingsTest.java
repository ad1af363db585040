package io.zarrjet.io.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

@DisabledIfSystemProperty(named = "zarrjet.portable", matches = "true")
class IdleMappingsTest {
    private static final int SIZE = 6 << 20;

    private static Mapping mapping(long size) {
        return Mapping.of(size);
    }

    @Test
    void onlyTheNewestThatFitTheBoundAreKept() {
        IdleMappings idle = new IdleMappings(2500, Duration.ofMinutes(1));
        Mapping second = mapping(1000);
        Mapping third = mapping(1000);
        idle.give(mapping(1000));
        idle.give(second);
        idle.give(third);
        idle.give(mapping(2501));
        assertThat(idle.bytes()).isEqualTo(2000);
        assertThat(idle.take(1001)).isNull();
        assertThat(idle.take(799)).isNull();
        assertThat(idle.take(800)).isSameAs(third);
        assertThat(idle.take(1000)).isSameAs(second);
        assertThat(idle.take(1000)).isNull();
        second.unmap();
        third.unmap();
    }

    @Test
    @Timeout(60)
    void whatStaysUnusedIsFreed() throws InterruptedException {
        IdleMappings idle = new IdleMappings(2500, Duration.ofMillis(5));
        for (int round = 0; round < 2; round++) {
            idle.give(mapping(1000));
            while (idle.bytes() > 0) {
                Thread.sleep(2);
            }
            assertThat(idle.take(1000)).isNull();
        }
    }

    @Test
    void aClosedResultServesTheNextReadAndShowsNothingOfItsOwn() {
        ZarrArray full = Zarr.newArray(DataType.UINT8, SIZE).chunks(100_000).create(Store.memory());
        full.write(":", NdArray.scalar(DataType.UINT8, 9));
        ZarrArray sparse = Zarr.newArray(DataType.UINT8, SIZE - 8)
                .chunks(1000)
                .shards(100_000)
                .create(Store.memory());
        sparse.write("5", NdArray.scalar(DataType.UINT8, 1));
        byte[] expected = new byte[SIZE - 8];
        expected[5] = 1;
        boolean reused = false;
        // Other tests' threads, or a long pause, may free the idle memory in between.
        for (int tries = 0; tries < 20 && !reused; tries++) {
            NdArray first = full.read(":");
            MemorySegment old = first.segment();
            first.close();
            first.close();
            try (NdArray second = sparse.read(":");
                    NdArray third = sparse.read(":")) {
                reused = second.segment().address() == old.address() && isKeptAfterClosing(full);
                assertThat(third.segment().address())
                        .isNotEqualTo(second.segment().address());
                assertThat(second.segment().mismatch(MemorySegment.ofArray(expected)))
                        .isEqualTo(-1);
                assertThatThrownBy(() -> old.get(ValueLayout.JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
            }
        }
        assertThat(reused).isTrue();
    }

    /// The kernel may map one address twice, so that alone shows nothing.
    private static boolean isKeptAfterClosing(ZarrArray array) {
        array.read(":").close();
        return IdleMappings.RESULTS.bytes() >= SIZE;
    }

    @Test
    void aNewArrayIsZeroAndFreesIdleMemory() {
        try (NativeBlock block = NativeBlock.forOverwriting(SIZE)) {
            block.segment().fill((byte) 9);
        }
        try (NdArray fresh = NdArray.allocate(DataType.UINT8, SIZE)) {
            assertThat(IdleMappings.RESULTS.bytes()).isZero();
            assertThat(fresh.segment().mismatch(MemorySegment.ofArray(new byte[SIZE])))
                    .isEqualTo(-1);
        }
    }
}
