package io.zarrjet.inspect;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Passes over all elements of a source in C order, a slab at a time.
///
/// The slabs take at most 256 MiB together, off the heap, plus the content of variable-length elements. Each chunk is
/// decoded once if a layer of chunks fits in that, and else once for each slab that crosses it.
public final class Scan {
    static final long BUDGET = 256L << 20;

    private final BiConsumer<Region, NdArray> visitor;
    private @Nullable Thread visiting;
    private @Nullable Throwable failure;

    private Scan(BiConsumer<Region, NdArray> visitor) {
        this.visitor = visitor;
    }

    /// Reads on the calling thread, and gives each slab to `visitor`, in order and one at a time. The visitor may
    /// run on another thread while the next slab is read. It must not keep the values, which are contiguous. What
    /// it throws ends the scan and is thrown from here.
    public static void inOrder(ArraySource source, BiConsumer<Region, NdArray> visitor) {
        inOrder(source, BUDGET, visitor);
    }

    /// Writes the elements as they lie in memory: little-endian, in C order. The stream stays open. It may be
    /// written from another thread, but never from two at once.
    ///
    /// @throws UnsupportedFeatureException for a variable-length type
    public static void writeRaw(ArraySource source, OutputStream out) throws IOException {
        if (source.dataType().isVariableLength()) {
            throw new UnsupportedFeatureException(source.dataType() + " elements have no raw form");
        }
        byte[] window = new byte[1 << 16];
        AtomicReference<@Nullable IOException> failed = new AtomicReference<>();
        try {
            inOrder(source, (_, values) -> {
                MemorySegment bytes = values.segment();
                for (long at = 0; at < bytes.byteSize(); at += window.length) {
                    int length = (int) Math.min(window.length, bytes.byteSize() - at);
                    MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, at, window, 0, length);
                    try {
                        out.write(window, 0, length);
                    } catch (IOException e) {
                        failed.set(e);
                        throw new UncheckedIOException(e);
                    }
                }
            });
        } catch (UncheckedIOException e) {
            IOException ofTheStream = failed.get();
            if (ofTheStream != null) {
                throw ofTheStream;
            }
            throw e;
        }
    }

    static void inOrder(ArraySource source, long budget, BiConsumer<Region, NdArray> visitor) {
        if (!Region.ofShape(source.shape()).isEmpty()) {
            new Scan(visitor).run(source, new Layers(source, source.blockShape(), budget));
        }
    }

    private void run(ArraySource source, Layers layers) {
        long capacity = layers.largest();
        boolean overlaps = layers.fitsTwice();
        try (NdArray even = NdArray.allocate(source.dataType(), capacity);
                NdArray odd = NdArray.allocate(source.dataType(), overlaps ? capacity : 0)) {
            try {
                boolean useOdd = false;
                for (Region slab = layers.next(); slab != null; slab = layers.next()) {
                    NdArray values = read(source, slab, useOdd ? odd : even);
                    awaitVisitor();
                    rethrow();
                    if (overlaps) {
                        startVisitor(slab, values);
                        useOdd = !useOdd;
                    } else {
                        try (values) {
                            visitor.accept(slab, values);
                        }
                    }
                }
            } finally {
                awaitVisitor();
            }
            rethrow();
        }
    }

    /// Reads a slab into the start of a flat buffer. Variable-length content would pile up in a reused buffer, so it
    /// gets a new one.
    static NdArray read(ArraySource source, Region slab, NdArray buffer) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
        NdArray values = buffer.dataType().isVariableLength()
                ? NdArray.allocate(buffer.dataType(), slab.shape())
                : NdArray.wrap(buffer.dataType(), buffer.segment(), slab.shape());
        source.readInto(slab, values);
        return values;
    }

    private void startVisitor(Region slab, NdArray values) {
        Thread thread = new Thread(
                () -> {
                    try (values) {
                        visitor.accept(slab, values);
                    } catch (Throwable e) {
                        failure = e;
                    }
                },
                "zarrjet-scan");
        thread.start();
        visiting = thread;
    }

    /// An interrupt cannot cut this short, because the visitor still uses the buffer.
    private void awaitVisitor() {
        boolean interrupted = false;
        while (visiting != null) {
            try {
                visiting.join();
                visiting = null;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /// A visitor in another language can throw a checked exception, which must come out as it would have on this
    /// thread.
    @SuppressWarnings("unchecked")
    private <T extends Throwable> void rethrow() throws T {
        if (failure != null) {
            throw (T) failure;
        }
    }
}
