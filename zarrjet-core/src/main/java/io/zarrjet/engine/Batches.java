package io.zarrjet.engine;

import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Runs a job for each item of a listing, in parallel, without holding the whole listing.
public final class Batches {
    private static final int SIZE = 1024;

    private Batches() {}

    public static <T> void forEach(Stream<T> items, StoredArray array, Work work, Consumer<T> job) {
        List<T> batch = new ArrayList<>();
        for (Iterator<T> iterator = items.iterator(); iterator.hasNext(); ) {
            batch.add(iterator.next());
            if (batch.size() == SIZE || !iterator.hasNext()) {
                work.forEachRequest(batch.size(), array.jobBytes(), i -> job.accept(batch.get((int) i)));
                batch.clear();
            }
        }
    }
}
