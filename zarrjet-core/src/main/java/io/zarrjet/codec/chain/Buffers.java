package io.zarrjet.codec.chain;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The scratch of one decode or encode, given back together.
final class Buffers implements AutoCloseable {
    private final Work work;
    private final List<Scratch> held = new ArrayList<>(2);

    Buffers(Work work) {
        this.work = work;
    }

    MemorySegment take(long size) {
        Scratch scratch = work.scratch(size);
        held.add(scratch);
        return scratch.segment();
    }

    void dropLast() {
        held.removeLast().close();
    }

    /// All of a source in native memory: its own if it has that.
    MemorySegment load(ByteSource in) {
        MemorySegment view = in.view(0, in.size());
        if (view != null && Segments.suitsC(view)) {
            return view;
        }
        MemorySegment bytes = take(in.size());
        if (view == null) {
            in.read(0, bytes);
        } else {
            bytes.copyFrom(view);
            work.tally().countCopy(in.size());
        }
        return bytes;
    }

    @Override
    public void close() {
        while (!held.isEmpty()) {
            dropLast();
        }
    }
}
