package io.zarrjet.search;

import io.zarrjet.index.Ordinals;
import io.zarrjet.index.ValueSet;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Marks the elements of a block that are among some values.
///
/// An element is in a range of ordinals if its distance from the range's start, without sign, is at most the
/// range's length. That takes one comparison, and the same one for integers and real numbers. `search.c` does whole
/// words of marks, because a search through an index is over before Java's loop is compiled.
final class BlockScan {
    private static final MemorySegment @Nullable [] KERNEL = Kernels.functions("mark_range");

    /// The numbers of the C code's `range`.
    private static final int RANGE = 5;

    private BlockScan() {}

    /// A bit for each element, from the lowest of the first word on.
    static long[] hits(MemorySegment elements, ValueSet sought) {
        long count = elements.byteSize() / sought.ordinals().type().itemSize();
        long[] marks = new long[Math.toIntExact(Math.ceilDiv(count, 64))];
        int done = 0;
        if (KERNEL != null && count >= 64 && Segments.suitsC(elements)) {
            done = (int) (count / 64);
            markInC(KERNEL[0], elements, sought, marks, done);
        }
        long[] bounds = sought.bounds();
        for (int word = done; word < marks.length; word++) {
            int length = (int) Math.min(64, count - 64L * word);
            for (int i = 0; i < bounds.length; i += 2) {
                marks[word] |= mark(elements, 64L * word, length, sought.ordinals(), bounds[i], bounds[i + 1]);
            }
        }
        return marks;
    }

    private static void markInC(
            MemorySegment kernel, MemorySegment elements, ValueSet sought, long[] marks, int words) {
        Ordinals ordinals = sought.ordinals();
        long[] bounds = sought.bounds();
        try (Scratch scratch = Scratch.take(((long) RANGE + words) * Long.BYTES)) {
            MemorySegment memory = scratch.segment();
            memory.fill((byte) 0);
            for (int i = 0; i < bounds.length; i += 2) {
                long[] range = {
                    ordinals.type().itemSize(),
                    ordinals.flipOfAll(),
                    ordinals.flipOfNegative(),
                    bounds[i],
                    bounds[i + 1] - bounds[i]
                };
                MemorySegment.copy(range, 0, memory, Layouts.LONG, 0, RANGE);
                long at = memory.address();
                Downcall.invoke(
                        elements, memory, kernel, elements.address(), words, at, at + RANGE * Long.BYTES, 0, 0, 0);
            }
            MemorySegment.copy(memory, Layouts.LONG, RANGE * Long.BYTES, marks, 0, words);
        }
    }

    private static long mark(MemorySegment elements, long start, int length, Ordinals ordinals, long first, long last) {
        int size = ordinals.type().itemSize();
        long flip = ordinals.flipOfAll();
        long flipOfNegative = ordinals.flipOfNegative();
        long word = 0;
        for (int i = 0; i < length; i++) {
            long bits = switch (size) {
                case 1 -> elements.getAtIndex(Layouts.BYTE, start + i);
                case 2 -> elements.getAtIndex(Layouts.SHORT, start + i);
                case 4 -> elements.getAtIndex(Layouts.INT, start + i);
                default -> elements.getAtIndex(Layouts.LONG, start + i);
            };
            long distance = (bits ^ flip ^ (bits >> 63 & flipOfNegative)) - first;
            word |= (Long.compareUnsigned(distance, last - first) <= 0 ? 1L : 0) << i;
        }
        return word;
    }
}
