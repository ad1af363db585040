package io.zarrjet.inspect;

import io.zarrjet.ZarrArray;
import io.zarrjet.format.Node;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.store.Store;
import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/// What an array takes in its store.
///
/// @param shards the stored values inside the array: shards, or chunks where there are none
/// @param storedBytes their size in the store
/// @param decodedBytes the size in memory of the array's elements in them, or 0 for a variable-length type. A stored
///     shard counts whole, also if some of its inner chunks are absent.
public record Footprint(long shards, long storedBytes, long decodedBytes) {
    /// Lists the store, and reads no chunk. It needs none of the array's codecs.
    ///
    /// @throws io.zarrjet.io.UnsupportedFeatureException if the store cannot list
    public static Footprint of(ZarrArray array) {
        Node node = Internals.engine(array).node();
        Region whole = Region.ofShape(array.shape());
        Region grid = Region.ofShape(array.shards().gridShape());
        long itemSize =
                array.dataType().isVariableLength() ? 0 : array.dataType().itemSize();
        long shards = 0;
        long stored = 0;
        double decoded = 0;
        try (Stream<Store.Entry> entries = node.store().list(node.prefix(), true)) {
            for (Iterator<Store.Entry> listing = entries.iterator(); listing.hasNext(); ) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                Store.Entry entry = listing.next();
                long[] cell = node.chunkKeys()
                        .cell(entry.key().substring(node.prefix().length()), whole.rank());
                if (cell != null && Regions.holds(grid, cell)) {
                    shards++;
                    stored += entry.size();
                    decoded += (double) node.array()
                                    .grid()
                                    .region(cell)
                                    .intersect(whole)
                                    .size()
                            * itemSize;
                }
            }
        }
        return new Footprint(shards, stored, (long) decoded);
    }
}
