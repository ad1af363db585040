package io.zarrjet.io.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DowncallTest {
    @BeforeAll
    static void needLibc() {
        assumeTrue(Libc.get() != null, "not Linux");
    }

    private static void memcpy(MemorySegment from, MemorySegment to) {
        Downcall.invoke(from, to, Libc.get().find("memcpy"), to.address(), from.address(), 8, 0, 0, 0, 0);
    }

    @Test
    void theTrampolineIsBoundWhereTheKernelsAre() {
        assertThat(Trampoline.WORKS).isEqualTo(Kernels.areReady());
    }

    @Test
    void ourMemoryAndACallersOwnMixInOneCall() {
        try (Arena arena = Arena.ofConfined();
                NativeBlock a = NativeBlock.forScratch(8);
                NativeBlock b = NativeBlock.forScratch(8)) {
            MemorySegment in = arena.allocateFrom(Layouts.LONG, 42);
            MemorySegment out = arena.allocate(8);
            memcpy(in, a.segment());
            memcpy(a.segment(), b.segment());
            memcpy(b.segment(), out);
            assertThat(out.get(Layouts.LONG, 0)).isEqualTo(42);
        }
    }

    /// The longer arrays do not fit the trampoline's stack.
    @Test
    void aFunctionSeesACopyThatEndsInAZeroAndIsPutBack() {
        for (int size : new int[] {9, Trampoline.MAX_COPIED, Trampoline.MAX_COPIED + 1, 9000}) {
            byte[] bytes = "a".repeat(size).getBytes(StandardCharsets.US_ASCII);
            assertThat(CopiedCall.run(Libc.get().find("strlen"), bytes, 0b1, 2, 0, 0, 0, 0))
                    .isEqualTo(size - 2);
            bytes[1] = 'b';
            var _ = CopiedCall.run(Libc.get().find("memcpy"), bytes, 0b11, size - 2, 0, 2, 0, 0);
            assertThat(bytes).startsWith('a', 'b', 'a').endsWith('a', 'a', 'b');
        }
    }

    @Test
    void closedAndHeapMemoryNeverReachC() {
        for (long size : new long[] {8, 8 << 20}) {
            NativeBlock closed = NativeBlock.forScratch(size);
            closed.close();
            try (NativeBlock open = NativeBlock.forScratch(8)) {
                assertThatThrownBy(() -> memcpy(closed.segment(), open.segment()))
                        .isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(() -> memcpy(open.segment(), closed.segment()))
                        .isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(() -> memcpy(MemorySegment.ofArray(new byte[8]), open.segment()))
                        .isInstanceOf(IllegalArgumentException.class);
            }
        }
    }

    @Test
    void memoryCannotBeClosedDuringACall() {
        for (long size : new long[] {8, 8 << 20}) {
            NativeBlock block = NativeBlock.forScratch(size);
            Pin pin = Pin.hold(block.segment().asSlice(4));
            assertThatThrownBy(block::close).isInstanceOf(IllegalStateException.class);
            assertThat(block.segment().get(Layouts.LONG, 0)).isZero();
            pin.release();
            block.close();
            assertThat(Pin.hold(block.segment())).isNull();
        }
    }
}
