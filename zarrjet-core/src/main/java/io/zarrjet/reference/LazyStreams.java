package io.zarrjet.reference;

import io.zarrjet.io.ZarrException;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/// Joins listings without holding them. Under an iterator, [Stream#flatMap] gathers each inner stream whole.
public final class LazyStreams {
    private LazyStreams() {}

    public static <T> Stream<T> concat(Stream<T> first, Stream<T> second) {
        return flatten(Stream.of(first, second));
    }

    /// Names a place in the failures of a listing, which may come at any of its items. The stream must hold nothing
    /// that needs closing.
    static <T> Stream<T> failingAt(String location, Supplier<Stream<T>> listing) {
        Iterator<T> items = located(location, () -> listing.get().iterator());
        return StreamSupport.stream(
                new Spliterators.AbstractSpliterator<T>(Long.MAX_VALUE, Spliterator.ORDERED) {
                    private final Supplier<Boolean> hasNext = items::hasNext;

                    @Override
                    public boolean tryAdvance(Consumer<? super T> action) {
                        // A stream's iterator makes each item when it is asked whether there is one.
                        boolean more = located(location, hasNext);
                        if (more) {
                            action.accept(items.next());
                        }
                        return more;
                    }
                },
                false);
    }

    private static <T> T located(String location, Supplier<T> step) {
        try {
            return step.get();
        } catch (ZarrException e) {
            throw e.at(location);
        }
    }

    /// The streams must hold nothing that needs closing.
    public static <T> Stream<T> flatten(Stream<Stream<T>> parts) {
        Iterator<Stream<T>> rest = parts.iterator();
        return StreamSupport.stream(
                new Spliterators.AbstractSpliterator<T>(Long.MAX_VALUE, Spliterator.ORDERED) {
                    private Spliterator<T> part = Spliterators.emptySpliterator();

                    @Override
                    public boolean tryAdvance(Consumer<? super T> action) {
                        while (!part.tryAdvance(action)) {
                            if (!rest.hasNext()) {
                                return false;
                            }
                            part = rest.next().spliterator();
                        }
                        return true;
                    }
                },
                false);
    }
}
