package io.zarrjet.nd.select;

import io.zarrjet.nd.Index;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import java.util.stream.LongStream;

/// The indices taken from one axis, in rising order, each with its slot on that axis of the caller's memory.
sealed interface Picks {
    /// Indices `start + i * step` for slots `i`. The step may be negative.
    static Picks stepped(long start, long step, long count) {
        if (count <= 1) {
            return new Stepped(start, 1, count, 0, 1);
        }
        return step > 0
                ? new Stepped(start, step, count, 0, 1)
                : new Stepped(start + (count - 1) * step, -step, count, count - 1, -1);
    }

    /// Index `indices[i]` for slot `i`. Equal indices keep their order, so that the later slot is written last.
    static Picks listed(long[] indices) {
        int[] slots = KeyGroups.inOrderOf(indices);
        long[] sorted = new long[slots.length];
        Arrays.setAll(sorted, i -> indices[slots[i]]);
        return new Listed(indices, sorted, slots, 0, slots.length, 0);
    }

    static Region bounds(Picks[] picks) {
        long[] start = new long[picks.length];
        long[] shape = new long[picks.length];
        for (int axis = 0; axis < picks.length; axis++) {
            if (picks[axis].count() > 0) {
                start[axis] = picks[axis].index(0);
                shape[axis] = picks[axis].index(picks[axis].count() - 1) - start[axis] + 1;
            }
        }
        return Region.of(start, shape);
    }

    long count();

    long index(long i);

    long slot(long i);

    /// How many picks have an index under `index`.
    long countBelow(long index);

    /// Picks `from` to `to`, with their indices counted from `origin`.
    Picks between(long from, long to, long origin);

    /// Of picks that were never cut, those for `count` slots from `first`, renumbered from 0.
    Picks part(long first, long count);

    /// The number of distinct indices.
    long distinct();

    default boolean isStepped() {
        return this instanceof Stepped;
    }

    /// The index of slot 0, for stepped picks that were never cut.
    default long firstIndex() {
        return index(count() == 0 ? 0 : slot(0));
    }

    /// The change of index from one slot to the next, for stepped picks.
    default long step() {
        return (index(1) - index(0)) * (slot(1) - slot(0));
    }

    /// Of picks that were never cut, the index for a slot.
    long indexAt(long slot);

    /// Of picks that were never cut, those for the slots that other such picks choose.
    default Picks then(Picks further) {
        if (isStepped() && further.isStepped()) {
            return stepped(indexAt(further.firstIndex()), step() * further.step(), further.count());
        }
        long[] indices = new long[Math.toIntExact(further.count())];
        Arrays.setAll(indices, slot -> indexAt(further.indexAt(slot)));
        return indices.length == 1 ? stepped(indices[0], 1, 1) : listed(indices);
    }

    /// Picks that were never cut, as an index that keeps its axis.
    default Index asIndex() {
        if (count() == 0) {
            return Index.range(0, 0);
        } else if (!isStepped()) {
            return Index.list(LongStream.range(0, count()).map(this::indexAt).toArray());
        }
        long end = indexAt(count() - 1) + Long.signum(step());
        return Index.slice(firstIndex(), end < 0 ? null : end, step());
    }

    /// The slots of the indices from `from` to `to`, as the first slot and the length of each run of them.
    default long[] slotRuns(long from, long to) {
        long first = countBelow(from);
        long end = countBelow(to);
        if (first == end || isStepped()) {
            return first == end ? new long[0] : new long[] {Math.min(slot(first), slot(end - 1)), end - first};
        }
        long[] slots = LongStream.range(first, end).map(this::slot).sorted().toArray();
        LongStream.Builder runs = LongStream.builder();
        for (int start = 0, i = 1; i <= slots.length; i++) {
            if (i == slots.length || slots[i] != slots[i - 1] + 1) {
                runs.add(slots[start]).add(i - start);
                start = i;
            }
        }
        return runs.build().toArray();
    }

    record Stepped(long start, long stride, long count, long firstSlot, long slotStep) implements Picks {
        @Override
        public long index(long i) {
            return start + i * stride;
        }

        @Override
        public long slot(long i) {
            return firstSlot + i * slotStep;
        }

        @Override
        public long countBelow(long index) {
            return Math.clamp(Math.ceilDiv(index - start, stride), 0, count);
        }

        @Override
        public Picks between(long from, long to, long origin) {
            return new Stepped(index(from) - origin, to - from == 1 ? 1 : stride, to - from, slot(from), slotStep);
        }

        @Override
        public Picks part(long first, long length) {
            return stepped(firstIndex() + first * step(), step(), length);
        }

        @Override
        public long indexAt(long slot) {
            return firstIndex() + slot * step();
        }

        @Override
        public long distinct() {
            return count;
        }
    }

    /// @param bySlot the indices as they were given
    record Listed(long[] bySlot, long[] indices, int[] slots, int from, int to, long origin) implements Picks {
        @Override
        public long count() {
            return (long) to - from;
        }

        @Override
        public long index(long i) {
            return indices[from + (int) i] - origin;
        }

        @Override
        public long slot(long i) {
            return slots[from + (int) i];
        }

        @Override
        public long countBelow(long index) {
            long low = 0;
            for (long high = count(); low < high; ) {
                long middle = (low + high) >>> 1;
                if (index(middle) < index) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        @Override
        public Picks between(long first, long end, long shift) {
            return new Listed(bySlot, indices, slots, from + (int) first, from + (int) end, origin + shift);
        }

        @Override
        public Picks part(long first, long length) {
            return listed(Arrays.copyOfRange(bySlot, (int) first, (int) (first + length)));
        }

        @Override
        public long indexAt(long slot) {
            return bySlot[(int) slot];
        }

        @Override
        public long distinct() {
            long distinct = 0;
            for (int i = from; i < to; i++) {
                distinct += i == from || indices[i] != indices[i - 1] ? 1 : 0;
            }
            return distinct;
        }
    }
}
