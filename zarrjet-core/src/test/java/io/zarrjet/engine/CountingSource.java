package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// A lazy source over an array in memory, which notes what is pulled and by whom.
final class CountingSource implements ArraySource {
    private final NdArray values;
    final List<Region> pulled = Collections.synchronizedList(new ArrayList<>());
    final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    long[] block;
    boolean sequential;
    List<Region> data;
    NdArray fill;
    Consumer<Region> beforePull = _ -> {};

    CountingSource(NdArray values) {
        this.values = values;
    }

    @Override
    public DataType dataType() {
        return values.dataType();
    }

    @Override
    public long[] shape() {
        return values.shape();
    }

    @Override
    public long[] blockShape() {
        return block;
    }

    @Override
    public boolean isSequential() {
        return sequential;
    }

    @Override
    public List<Region> dataRegions() {
        return data;
    }

    @Override
    public NdArray fillValue() {
        return fill;
    }

    @Override
    public void readInto(Region region, NdArray out) {
        beforePull.accept(region);
        pulled.add(region);
        threads.add(Thread.currentThread());
        values.readInto(region, out);
    }

    /// Asserts that each element with data was pulled once, and no other.
    void assertPulledOnce() {
        assertThat(Arrays.mismatch(count(pulled), count(data != null ? data : List.of(Region.ofShape(shape())))))
                .as("the first element that was not pulled once")
                .isEqualTo(-1);
    }

    private byte[] count(List<Region> regions) {
        byte[] counts = new byte[Choice.size(shape())];
        for (Region region : regions) {
            for (int position : Choice.of(region, shape()).positions()) {
                counts[position]++;
            }
        }
        return counts;
    }
}
