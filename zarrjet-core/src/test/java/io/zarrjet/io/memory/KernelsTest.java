package io.zarrjet.io.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.codec.shuffle.Shuffles;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.StripCopy;
import io.zarrjet.nd.strided.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Native memory goes through the C kernels, and a read-only view of the heap through their twins in Java. Each must
/// give what a loop over single bytes gives, and touch nothing else.
class KernelsTest {
    private static final DataType[] TYPES = {
        DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64, DataType.COMPLEX128
    };

    private final SplittableRandom random = new SplittableRandom(1);
    private final Arena arena = Arena.ofAuto();

    @BeforeAll
    static void link() {
        Downcall.link();
    }

    @Test
    void aKernelRefusesToLeaveItsMemory() {
        assumeTrue(Kernels.areReady() || System.getenv("ZARRJET_KERNELS") != null, "built without a C compiler");
        MemorySegment from = arena.allocate(1000);
        MemorySegment to = arena.allocate(1000);
        Lines rows = new Lines(from, 0, 100, 10, 100);
        long[] backwards = {1, 0, 0, 10, 100, -100, 1, 0, 0, 100};

        assertThat(BoxCopy.run(from, 0, to, 900, backwards)).isTrue();
        assertThatThrownBy(() -> BoxCopy.run(from, 0, to, 899, backwards))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> BoxCopy.run(from, 1, to, 900, backwards))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Kernels.shuffle(rows, new Lines(to, 1, 250, 4, 250), true, false))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> BoxCopy.run(from, 0, to.asReadOnly(), 900, backwards))
                .hasMessageContaining("read-only");
        MemorySegment closed;
        try (Arena other = Arena.ofShared()) {
            closed = other.allocate(1000);
        }
        assertThatThrownBy(() -> BoxCopy.run(from, 0, closed, 900, backwards))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void rowsAndTransposesAreCopiedBetweenAnyKindsOfMemory() {
        for (int round = 0; round < 800; round++) {
            DataType type = TYPES[round % TYPES.length];
            int size = type.itemSize();
            long[] shape = {random.nextInt(1, 150), random.nextInt(1, 150)};
            View from = plane(type, shape, random.nextBoolean(), random.nextBoolean());
            View to = plane(type, shape, false, random.nextBoolean());
            byte[] source = bytesOf(from.memory());
            byte[] expected = bytesOf(to.memory());
            for (long row = 0; row < shape[0]; row++) {
                for (long column = 0; column < shape[1]; column++) {
                    System.arraycopy(source, at(from, row, column), expected, at(to, row, column), size);
                }
            }
            Copy.between(random.nextBoolean() ? from : from.readOnly(), to);
            assertThat(bytesOf(to.memory())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stripsAreGatheredAndScattered(boolean offHeap) {
        for (int round = 0; round < 300; round++) {
            int count = random.nextInt(2, 9);
            int rows = random.nextInt(2, 80);
            int row = random.nextInt(2, 129);
            int slot = rows * row + random.nextInt(9);
            long[] shape = {rows, row};
            View array = plane(DataType.UINT8, new long[] {rows, (long) count * row}, false, offHeap);
            MemorySegment slots = memory(count * slot, offHeap);
            byte[] inArray = bytesOf(array.memory());
            byte[] inSlots = bytesOf(slots);
            boolean gather = round % 2 == 0;
            for (int y = 0; y < rows; y++) {
                for (int x = 0; x < count * row; x++) {
                    int inSlot = x / row * slot + y * row + x % row;
                    inSlots[inSlot] = inArray[at(array, y, x)] = gather ? inArray[at(array, y, x)] : inSlots[inSlot];
                }
            }
            View box = array.with(array.offset(), shape, array.strides());
            View first = View.over(DataType.UINT8, slots, shape);
            boolean hidden = random.nextBoolean();
            StripCopy copy = new StripCopy(
                    gather && hidden ? box.readOnly() : box, !gather && hidden ? first.readOnly() : first, count, slot);
            if (gather) {
                copy.gather();
            } else {
                copy.scatter();
            }
            assertThat(bytesOf(array.memory())).isEqualTo(inArray);
            assertThat(bytesOf(slots)).isEqualTo(inSlots);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anyPartOfAGridOfRunsIsShuffledAndBack(boolean offHeap) {
        int[] sizes = {1, 2, 3, 4, 8, 16, 32};
        for (int round = 0; round < 700; round++) {
            int size = sizes[round % sizes.length];
            boolean bits = random.nextBoolean();
            int run = random.nextBoolean() ? size * random.nextInt(1, 200) : random.nextInt(1, 900);
            long[] counts = {random.nextInt(1, 4), random.nextInt(1, 9)};
            long[] strides = {counts[1] * (run + 5) + 3, run + 5};
            MemorySegment memory = memory((int) (counts[0] * strides[0]), offHeap);
            int total = (int) (run * counts[0] * counts[1]);
            int start = round % 3 == 0 ? random.nextInt(total) : random.nextInt(total) / 2 / size * size;
            int length = total - start - (bits ? (total - start) / size % 8 * size : 0);
            byte[] before = bytesOf(memory);
            byte[] elements = new byte[length];
            Runs runs = Runs.of(memory, 2, run, counts, strides).slice(start, length);
            for (int i = 0; i < length; i++) {
                int number = (start + i) / run;
                long at = 2 + number / counts[1] * strides[0] + number % counts[1] * strides[1] + (start + i) % run;
                elements[i] = before[(int) at];
            }
            MemorySegment planes = memory(length, offHeap);
            if (bits) {
                Shuffles.shuffleBits(size, runs, planes);
            } else {
                Shuffles.shuffleBytes(size, runs, planes);
            }
            assertThat(bytesOf(planes)).isEqualTo(shuffled(elements, size, bits));

            runs.write(0, MemorySegment.ofArray(new byte[length]), length);
            if (bits) {
                Shuffles.unshuffleBits(size, planes, runs);
            } else {
                Shuffles.unshuffleBytes(size, planes, runs);
            }
            assertThat(bytesOf(memory)).isEqualTo(before);
        }
    }

    private static byte[] shuffled(byte[] elements, int size, boolean bits) {
        int count = elements.length / size;
        byte[] planes = new byte[elements.length];
        System.arraycopy(elements, count * size, planes, count * size, elements.length - count * size);
        for (int bit = 0; bit < 8 * count * size; bit++) {
            int element = bit / (8 * size);
            int within = bit % (8 * size);
            int to = bits ? within * count + element : 8 * (within / 8 * count + element) + within % 8;
            planes[to / 8] |= (byte) ((elements[bit / 8] >> (bit % 8) & 1) << (to % 8));
        }
        return planes;
    }

    /// A plane with gaps around its lines, which may run backwards.
    private View plane(DataType type, long[] shape, boolean byColumns, boolean offHeap) {
        long lines = shape[byColumns ? 1 : 0];
        long pitch = shape[byColumns ? 0 : 1] * type.itemSize() + random.nextInt(1, 40);
        boolean backwards = random.nextInt(4) == 0;
        long stride = backwards ? -pitch : pitch;
        long[] strides = byColumns ? new long[] {type.itemSize(), stride} : new long[] {stride, type.itemSize()};
        return View.over(type, memory((int) (lines * pitch + 20), offHeap), new long[0])
                .with(17 + (backwards ? (lines - 1) * pitch : 0), shape, strides);
    }

    private static int at(View plane, long row, long column) {
        return (int) (plane.offset() + row * plane.strides()[0] + column * plane.strides()[1]);
    }

    private MemorySegment memory(int size, boolean offHeap) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return offHeap ? arena.allocateFrom(Layouts.BYTE, bytes) : MemorySegment.ofArray(bytes);
    }

    private static byte[] bytesOf(MemorySegment memory) {
        return memory.toArray(Layouts.BYTE);
    }
}
