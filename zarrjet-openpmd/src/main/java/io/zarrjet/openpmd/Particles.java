package io.zarrjet.openpmd;

import io.zarrjet.nd.NdArray;
import java.util.List;
import java.util.Map;

/// Quantities of some particles, in memory: one column for each, in the order of the file.
public final class Particles implements AutoCloseable {
    private final long size;
    private final Map<String, NdArray> columns;

    Particles(long size, Map<String, NdArray> columns) {
        this.size = size;
        this.columns = columns;
    }

    /// The number of particles.
    public long size() {
        return size;
    }

    /// The quantities, in the order that was asked for.
    public List<String> quantities() {
        return List.copyOf(columns.keySet());
    }

    /// One value for each particle: uint64 for `id`, else float64.
    ///
    /// @throws IllegalArgumentException if the quantity was not read
    public NdArray column(String quantity) {
        NdArray column = columns.get(quantity);
        if (column == null) {
            throw new IllegalArgumentException("\"" + quantity + "\" was not read, only " + quantities());
        }
        return column;
    }

    /// Frees the columns at once, instead of when they are no longer reachable.
    @Override
    public void close() {
        columns.values().forEach(NdArray::close);
    }
}
