package io.zarrjet.io.memory;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/// A bounded pool of objects that are costly to make, such as native codec contexts.
public final class Recycler<T extends AutoCloseable> {
    private static final int MAX_IDLE = 2 * Runtime.getRuntime().availableProcessors();

    private final Supplier<T> factory;
    private final ArrayDeque<T> idle = new ArrayDeque<>();

    public Recycler(Supplier<T> factory) {
        this.factory = factory;
    }

    /// An idle object, or a new one. Pass it to [#give] afterwards.
    public T take() {
        T item;
        synchronized (idle) {
            item = idle.pollLast();
        }
        return item != null ? item : factory.get();
    }

    /// Keeps the object for the next user, or closes it if enough are idle.
    public void give(T item) {
        synchronized (idle) {
            if (idle.size() < MAX_IDLE) {
                idle.addLast(item);
                return;
            }
        }
        try {
            item.close();
        } catch (Exception e) {
            throw new IllegalStateException("cannot free " + item, e);
        }
    }
}
