package io.zarrjet.openpmd.tree;

import io.zarrjet.ZarrOptions;
import io.zarrjet.io.Counters;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/// What the files of one series share: the counts of their reads, and a limit on how many are open.
public final class Session implements AutoCloseable {
    private static final int MAX_OPEN = 32;

    private final LongAdder blocks = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private final LinkedHashSet<Handle> open = new LinkedHashSet<>();
    private final List<Handle> lasting = new ArrayList<>();
    private final Counters zarr = Counters.create();
    private final ZarrOptions options;
    private volatile boolean closed;

    public Session() {
        this(ZarrOptions.readOnly());
    }

    public Session(ZarrOptions options) {
        this.options = options;
    }

    /// Something that holds file descriptors.
    public interface Handle {
        /// Gives them up. The next use takes them again, and reports that to [Session#opened].
        void release();
    }

    /// Tells use after closing from the other illegal states, which parsers throw on bad bytes.
    public static final class ClosedException extends IllegalStateException {
        private static final long serialVersionUID = 1;

        ClosedException() {
            super("the file or series is closed");
        }
    }

    public void countBlock() {
        blocks.increment();
    }

    public void countBytes(long count) {
        bytes.add(count);
    }

    public long blocks() {
        return blocks.sum() + zarr.storeReads();
    }

    public long bytes() {
        return bytes.sum() + zarr.bytesRead();
    }

    /// The options for Zarr arrays, which count their reads themselves.
    public ZarrOptions zarrOptions() {
        return options.withWritable(false).withCounters(zarr);
    }

    /// Notes a handle that cannot be taken again, and so is released only at the end.
    public void closeLater(Handle handle) {
        synchronized (open) {
            lasting.add(handle);
        }
    }

    public void checkOpen() {
        if (closed) {
            throw new ClosedException();
        }
    }

    /// Notes an open handle, and releases the oldest if there are too many. The caller must hold no lock that
    /// another handle's release waits for, unless its own release takes the same lock.
    public void opened(Handle handle) {
        Handle surplus = null;
        synchronized (open) {
            if (closed) {
                surplus = handle;
            } else {
                open.addLast(handle);
                if (open.size() > MAX_OPEN) {
                    surplus = open.removeFirst();
                }
            }
        }
        if (surplus != null) {
            surplus.release();
        }
        checkOpen();
    }

    @Override
    public void close() {
        List<Handle> handles;
        synchronized (open) {
            closed = true;
            handles = Stream.concat(open.stream(), lasting.stream()).toList();
            open.clear();
            lasting.clear();
        }
        handles.forEach(Handle::release);
    }
}
