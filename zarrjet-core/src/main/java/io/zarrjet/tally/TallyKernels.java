package io.zarrjet.tally;

import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The way into `tally.c`. [TallyLoop] has checked the bounds.
final class TallyKernels {
    private static final MemorySegment @Nullable [] FUNCTIONS = load();

    private TallyKernels() {}

    private static MemorySegment @Nullable [] load() {
        MemorySegment[] functions = Kernels.functions("add_to_tallies", "merge_tallies", "can_tally");
        return functions != null && (int) Downcall.invoke(functions[2], 0, 0, 0, 0, 0, 0, 0) != 0 ? functions : null;
    }

    static boolean areLoaded() {
        return FUNCTIONS != null;
    }

    /// The C code's `plan`.
    @SuppressWarnings("EnumOrdinal")
    static Scratch write(TallyLoop.Plan plan, long fromCells, Tallies to) {
        TallyForm form = to.form();
        long[] words = {
            form.kind().ordinal(),
            form.wants(),
            form.marked() ? 1 : 0,
            form.mark(),
            Double.doubleToRawLongBits(plan.weight()),
            fromCells,
            to.cells(),
            plan.outer().extent(),
            plan.outer().from(),
            plan.outer().to(),
            plan.rows().extent(),
            plan.rows().from(),
            plan.width().extent(),
            plan.width().from(),
            plan.width().to()
        };
        Scratch written = Scratch.take((long) Long.BYTES * words.length);
        MemorySegment.copy(words, 0, written.segment(), Layouts.LONG, 0, words.length);
        return written;
    }

    static void add(MemorySegment numbers, long offset, Tallies to, long cell, Scratch plan) {
        call(0, numbers, offset, to, cell, plan);
    }

    static void merge(Tallies from, long fromCell, Tallies to, long cell, Scratch plan) {
        call(1, from.memory(), fromCell * Long.BYTES, to, cell, plan);
    }

    private static void call(int function, MemorySegment from, long offset, Tallies to, long cell, Scratch plan) {
        Downcall.invoke(
                from,
                to.memory(),
                Objects.requireNonNull(FUNCTIONS)[function],
                from.address() + offset,
                to.memory().address() + cell * Long.BYTES,
                plan.segment().address(),
                0,
                0,
                0,
                0);
    }
}
