package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A sequence of bytes that lies in memory as runs of one length, such as the rows of a box in a larger array.
///
/// A codec that works through a small buffer of its own can fill or empty it from here, and spare the chunk a copy.
public final class Runs {
    private static final long[] NO_AXES = {};

    private final MemorySegment memory;
    private final long offset;
    private final long runBytes;
    private final long[] counts;
    private final long[] strides;
    private final long start;
    private final long size;

    private Runs(
            MemorySegment memory, long offset, long runBytes, long[] counts, long[] strides, long start, long size) {
        this.memory = memory;
        this.offset = offset;
        this.runBytes = runBytes;
        this.counts = counts;
        this.strides = strides;
        this.start = start;
        this.size = size;
    }

    /// One run.
    public static Runs of(MemorySegment bytes) {
        return new Runs(bytes, 0, bytes.byteSize(), NO_AXES, NO_AXES, 0, bytes.byteSize());
    }

    /// A grid of runs in C order, the first at `offset`.
    public static Runs of(MemorySegment memory, long offset, long runBytes, long[] counts, long[] strides) {
        long size = runBytes;
        for (long count : counts) {
            size *= count;
        }
        return new Runs(memory, offset, runBytes, counts, strides, 0, size);
    }

    public long size() {
        return size;
    }

    public MemorySegment memory() {
        return memory;
    }

    /// Where the first run of the [#grid] lies in [#memory].
    public long offset() {
        return offset;
    }

    /// For a kernel: the count of runs on each axis, and last the bytes in one. Null for a slice.
    ///
    /// @throws IndexOutOfBoundsException unless all runs lie within the memory
    public long @Nullable [] grid() {
        Segments.checkGrid(memory, offset, runBytes, counts, strides);
        long[] grid = Arrays.copyOf(counts, counts.length + 1);
        grid[counts.length] = runBytes;
        long all = 1;
        for (long factor : grid) {
            all *= factor;
        }
        return size == all ? grid : null;
    }

    public long stride(int axis) {
        return strides[axis];
    }

    public Runs slice(long position, long length) {
        Objects.checkFromIndexSize(position, length, size);
        return new Runs(memory, offset, runBytes, counts, strides, start + position, length);
    }

    /// The bytes themselves if they are one run that [Segments#suitsC], else null.
    public @Nullable MemorySegment asNative() {
        return counts.length == 0 && Segments.suitsC(memory) ? memory.asSlice(offset + start, size) : null;
    }

    /// Copies `length` bytes from `position` on to the start of `into`.
    public void read(long position, MemorySegment into, long length) {
        move(position, into, length, true);
    }

    /// Copies the first `length` bytes of `from` to `position`.
    public void write(long position, MemorySegment from, long length) {
        move(position, from, length, false);
    }

    /// [#read] or [#write].
    public void move(long position, MemorySegment buffer, long length, boolean reads) {
        Objects.checkFromIndexSize(position, length, size);
        for (long done = 0; done < length; ) {
            long run = (start + position + done) / runBytes;
            long skipped = start + position + done - run * runBytes;
            long at = offsetOf(run) + skipped;
            long step = Math.min(runBytes - skipped, length - done);
            Segments.copy(reads ? memory : buffer, reads ? at : done, reads ? buffer : memory, reads ? done : at, step);
            done += step;
        }
    }

    /// The bytes from `position` on, for as far as they are evenly spaced runs or else one part of a run.
    public Lines linesAt(long position) {
        long run = (start + Objects.checkIndex(position, size)) / runBytes;
        long skipped = start + position - run * runBytes;
        long length = Math.min(runBytes - skipped, size - position);
        if (length < runBytes || counts.length == 0) {
            return new Lines(memory, offsetOf(run) + skipped, 0, 1, length);
        }
        long last = counts[counts.length - 1];
        long count = Math.min(last - run % last, (size - position) / runBytes);
        return new Lines(memory, offsetOf(run), strides[strides.length - 1], count, length);
    }

    private long offsetOf(long run) {
        long at = offset;
        long rest = run;
        for (int axis = counts.length - 1; axis >= 0; axis--) {
            at += rest % counts[axis] * strides[axis];
            rest /= counts[axis];
        }
        return at;
    }
}
