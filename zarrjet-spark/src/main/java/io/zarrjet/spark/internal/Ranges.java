package io.zarrjet.spark.internal;

import java.io.Serializable;
import java.util.Arrays;

/// A set of numbers, kept as sorted ranges so that its size costs nothing: chosen indices, blocks or tasks. Immutable.
public final class Ranges implements Serializable {
    private static final long serialVersionUID = 1;

    private final long[] starts;

    /// How many members come before each range, and at the end, how many there are.
    private final long[] before;

    private Ranges(long[] starts, long[] before) {
        this.starts = starts;
        this.before = before;
    }

    /// From `from`, inclusive, to `to`, exclusive.
    public static Ranges of(long from, long to) {
        return new Builder().add(from, to).build();
    }

    /// The number of members.
    public long size() {
        return before[starts.length];
    }

    /// The number of ranges. No two touch.
    public int count() {
        return starts.length;
    }

    /// The first member of a range.
    public long start(int range) {
        return starts[range];
    }

    /// The number after the last member of a range.
    public long end(int range) {
        return starts[range] + (before[range + 1] - before[range]);
    }

    /// The member at a position, counting from 0.
    public long get(long position) {
        int range = floor(before, position);
        return starts[range] + (position - before[range]);
    }

    /// The members from `from`, inclusive, to `to`, exclusive.
    public Ranges within(long from, long to) {
        return addWithin(new Builder(), from, to).build();
    }

    private Builder addWithin(Builder result, long from, long to) {
        for (int range = Math.max(0, floor(starts, from)); range < count() && start(range) < to; range++) {
            result.add(Math.max(from, start(range)), Math.min(to, end(range)));
        }
        return result;
    }

    /// One of `parts` consecutive shares whose sizes differ by at most one. There must be a member for each.
    public Ranges share(int part, int parts) {
        return within(get(boundary(part, parts)), get(boundary(part + 1, parts) - 1) + 1);
    }

    private long boundary(int part, int parts) {
        return size() / parts * part + size() % parts * part / parts;
    }

    /// The members of both.
    public Ranges and(Ranges other) {
        Builder result = new Builder();
        for (int range = 0; range < other.count(); range++) {
            addWithin(result, other.start(range), other.end(range));
        }
        return result.build();
    }

    /// The members of either.
    public Ranges or(Ranges other) {
        Builder result = new Builder();
        for (int mine = 0, theirs = 0; mine < count() || theirs < other.count(); ) {
            if (theirs == other.count() || (mine < count() && start(mine) < other.start(theirs))) {
                result.add(start(mine), end(mine++));
            } else {
                result.add(other.start(theirs), other.end(theirs++));
            }
        }
        return result.build();
    }

    /// The numbers of the blocks of that extent that hold a member.
    public Ranges blocks(long extent) {
        Builder result = new Builder();
        for (int range = 0; range < count(); range++) {
            result.add(start(range) / extent, (end(range) - 1) / extent + 1);
        }
        return result.build();
    }

    /// Every member.
    public long[] toArray() {
        long[] members = new long[Math.toIntExact(size())];
        for (int range = 0, at = 0; range < count(); range++) {
            for (long member = start(range); member < end(range); member++) {
                members[at++] = member;
            }
        }
        return members;
    }

    private static int floor(long[] sorted, long value) {
        int found = Arrays.binarySearch(sorted, value);
        return found >= 0 ? found : -found - 2;
    }

    /// Gathers ranges that come in the order of their starts, and joins those that touch.
    public static final class Builder {
        private long[] starts = new long[2];
        private long[] ends = new long[2];
        private int count;

        /// Adds `from`, inclusive, to `to`, exclusive, which may be nothing.
        public Builder add(long from, long to) {
            if (from >= to) {
                return this;
            }
            if (count > 0 && from <= ends[count - 1]) {
                ends[count - 1] = Math.max(to, ends[count - 1]);
                return this;
            }
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            starts[count] = from;
            ends[count++] = to;
            return this;
        }

        /// The number of ranges so far.
        public int count() {
            return count;
        }

        /// The set.
        public Ranges build() {
            long[] before = new long[count + 1];
            for (int range = 0; range < count; range++) {
                before[range + 1] = before[range] + (ends[range] - starts[range]);
            }
            return new Ranges(Arrays.copyOf(starts, count), before);
        }
    }
}
