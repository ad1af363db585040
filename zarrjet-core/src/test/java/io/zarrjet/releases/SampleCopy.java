package io.zarrjet.releases;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/// The copies that the samples leave unfinished. Their source is computed, because a copy knows stored files by their
/// times, which a checkout does not keep. Source and options must never change.
final class SampleCopy implements ArraySource {
    static final int ROWS = 1026;
    static final int COLUMNS = 1027;
    static final CopyOptions IN_MEMORY =
            CopyOptions.defaults().withChunks(128, COLUMNS).withMaxMemory(6 << 20);
    static final CopyOptions SPILLING =
            CopyOptions.defaults().withChunks(ROWS, 16).withMaxMemory(3 << 20);

    final AtomicLong pulled = new AtomicLong();

    /// Nearly all zero, which keeps the spill small.
    static long value(long row, long column) {
        return row + column < 3 || row >= 1024 && column >= 1024 ? 10_000 * row + column + 1 : 0;
    }

    /// Stops halfway through the last pass.
    static void begin(Path destination, CopyOptions options) {
        try (Store store = Store.open(destination.toString(), StoreOptions.defaults());
                ZarrCopy copy = new SampleCopy().open(store, options)) {
            copy.prepare();
            int last = copy.plan().passes().size() - 1;
            for (int pass = 0; pass < last; pass++) {
                copy.runTasks(pass, 0, copy.plan().passes().get(pass).tasks());
                copy.finishPass(pass);
            }
            copy.runTasks(last, 0, copy.plan().passes().get(last).tasks() / 2);
        }
    }

    ZarrCopy open(Store destination, CopyOptions options) {
        return ZarrCopy.open(new SourceNode.Array(this), destination, options);
    }

    @Override
    public DataType dataType() {
        return DataType.INT64;
    }

    @Override
    public long[] shape() {
        return new long[] {ROWS, COLUMNS};
    }

    @Override
    public long[] blockShape() {
        return new long[] {16, COLUMNS};
    }

    @Override
    public void readInto(Region region, NdArray out) {
        long width = region.extent(1);
        long[] values = new long[(int) region.size()];
        Arrays.setAll(values, i -> value(region.start(0) + i / width, region.start(1) + i % width));
        out.copyFrom(NdArray.of(values, region.shape()));
        pulled.addAndGet(region.size());
    }
}
