package io.zarrjet.inspect;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.scan.OrderedScan;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.BiConsumer;

/// Passes over all elements of a source in C order, a slab at a time.
///
/// It is [io.zarrjet.BlockWalk#forEachInOrder] with absent blocks spelled out. The slabs keep to that walk's memory
/// budget, plus the content of variable-length elements.
public final class Scan {
    private Scan() {}

    /// Reads on the calling thread, and gives each slab to `visitor`, in order and one at a time. The visitor may
    /// run on another thread while the next slab is read. It must not keep the values, which are contiguous. What
    /// it throws ends the scan and is thrown from here.
    public static void inOrder(ArraySource source, BiConsumer<Region, NdArray> visitor) {
        OrderedScan.inOrder(source, visitor);
    }

    /// Writes the elements as they lie in memory: little-endian, in C order. The stream stays open. It may be
    /// written from another thread, but never from two at once.
    ///
    /// @throws UnsupportedFeatureException for a variable-length type
    public static void writeRaw(ArraySource source, OutputStream out) throws IOException {
        OrderedScan.writeRaw(source, out);
    }
}
