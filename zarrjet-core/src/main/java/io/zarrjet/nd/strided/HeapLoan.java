package io.zarrjet.nd.strided;

import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Iterator;

/// The Java array behind a read's result. If the result is only copied out and then closed, the array serves the
/// next read of that size, which finds it in the cache and need not have it cleared.
///
/// Nothing can take a segment of the heap away from its holder. So once the memory has been seen, it is kept for good.
final class HeapLoan {
    /// A smaller array is made as fast as it is found.
    static final int MIN_WORDS = 4096;

    private static final int MAX_SPARE = 2 * Runtime.getRuntime().availableProcessors();

    /// They last until the next collection.
    private static final ArrayDeque<WeakReference<long[]>> SPARE = new ArrayDeque<>();

    private final long[] array;
    private boolean kept;
    private volatile boolean returned;

    HeapLoan(long[] array) {
        this.array = array;
    }

    /// An array that may hold an earlier result.
    static long[] arrayOf(int words) {
        if (words >= MIN_WORDS) {
            synchronized (SPARE) {
                for (Iterator<WeakReference<long[]>> newest = SPARE.iterator(); newest.hasNext(); ) {
                    long[] spare = newest.next().get();
                    if (spare != null && spare.length == words) {
                        newest.remove();
                        return spare;
                    }
                }
            }
        }
        return new long[words];
    }

    synchronized void keep() {
        checkOpen();
        kept = true;
    }

    /// After elements were read, makes sure that they were still the result's.
    void checkOpen() {
        VarHandle.acquireFence();
        if (returned) {
            throw new IllegalStateException("the array is closed");
        }
    }

    synchronized void close() {
        if (!kept && !returned) {
            returned = true;
            synchronized (SPARE) {
                SPARE.addFirst(new WeakReference<>(array));
                if (SPARE.size() > MAX_SPARE) {
                    SPARE.removeLast();
                }
            }
        }
    }
}
