package io.zarrjet.io.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.ChildJvm;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DroppedBlocksTest {
    private static final long BLOCK = 16L << 20;

    @Test
    void blocksThatAreHeldCostFewCollectionsAndNoneOnceTheyWereClosed() {
        AtomicInteger collections = new AtomicInteger();
        DroppedBlocks blocks = new DroppedBlocks(2 * BLOCK, collections::incrementAndGet);
        List<Integer> counts = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            List<Runnable> held = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                blocks.makeRoom();
                held.add(blocks.track(DroppedBlocksTest.class, BLOCK, () -> {}));
            }
            held.forEach(Runnable::run);
            counts.add(collections.getAndSet(0));
        }
        assertThat(counts.getFirst()).isBetween(1, 16);
        assertThat(counts.subList(1, 3)).containsOnly(0);
        assertThat(blocks.bytes()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"G1,+", "Serial,+", "Parallel,+", "Z,+", "G1,-"})
    void droppedResultsStayWithinAQuarterOfTheHeapsSize(String collector, String disabled) throws Exception {
        List<String> flags = List.of(
                ChildJvm.NATIVE_ACCESS,
                "-Xmx256m",
                "-XX:+Use" + collector + "GC",
                "-XX:" + disabled + "DisableExplicitGC");
        Process java = ChildJvm.running(flags, Dropping.class).start();
        String peak = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(java.waitFor()).isZero();
        assertThat(Long.parseLong(peak.strip())).isBetween(BLOCK, (64L << 20) + BLOCK);
    }

    static final class Dropping {
        public static void main(String[] args) {
            long peak = 0;
            for (int i = 0; i < 20; i++) {
                NativeBlock.forResult(BLOCK).segment().set(Layouts.BYTE, 0, (byte) 1);
                peak = Math.max(peak, DroppedBlocks.RESULTS.bytes());
            }
            System.out.println(peak);
        }
    }
}
