package io.zarrjet.copy.source;

import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.ByteRange;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.work.CallControl;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One look through what a Zarr array stores, for its [StoredRegions] and its part of the source's fingerprint.
final class SourceListing {
    /// The numbers of this many chunks are always kept, and of more as long as the array is sparse. Past that, each
    /// of its chunks is asked for.
    private static final int ALWAYS_KEPT = 1 << 21;

    private static final int MAX_KEPT = 1 << 26;

    /// An array is sparse if it stores no more than one in so many chunks.
    private static final int SPARSE = 256;

    /// Asking for this many chunks costs less than listing an array that is much larger.
    private static final int MAX_ASKED = 256;

    private final Transfer transfer;
    private final StoredArray source;
    private final Grid.Cells cells;
    private final Region wanted;
    private final Fingerprint fingerprint;
    private final @Nullable SideFiles sideFiles;
    private final ChunkSample sample;
    private final SparseShards sparse;
    private final long kept;
    private long[] numbers = new long[16];
    private long count;

    private SourceListing(
            Transfer transfer,
            StoredArray source,
            Fingerprint fingerprint,
            @Nullable SideFiles sideFiles,
            ChunkSample sample) {
        this.sample = sample;
        sparse = new SparseShards(source);
        this.sideFiles = sideFiles;
        this.transfer = transfer;
        this.source = source;
        this.fingerprint = fingerprint;
        cells = source.grid().cover(transfer.window().selection().bounds());
        wanted = Region.of(cells.first(), cells.counts());
        kept = (long) Math.clamp(size(cells) / SPARSE, ALWAYS_KEPT, MAX_KEPT);
    }

    /// @param cutsAnew whether the copy has other chunks than the source
    static StoredRegions of(
            Transfer transfer,
            StoredArray source,
            Fingerprint fingerprint,
            @Nullable SideFiles sideFiles,
            ChunkSample sample,
            boolean cutsAnew,
            CallControl control) {
        fingerprint.add(transfer.path() + JsonWriter.text(source.metadata().document()));
        if (!source.store().traits().isListable()) {
            fingerprint.add(source.node().location());
            addAbsentTimes(source, fingerprint);
            return StoredRegions.of(transfer);
        }
        return new SourceListing(transfer, source, fingerprint, sideFiles, sample).run(cutsAnew, control);
    }

    private StoredRegions run(boolean cutsAnew, CallControl control) {
        double all = size(source.grid().cover(Region.ofShape(source.shape())));
        if (size(cells) <= MAX_ASKED && size(cells) * 1000 < all) {
            for (long number = 0; number < cells.size(); number++) {
                String key = source.key(cells.cell(number));
                try (Snapshot found = source.store().open(key, ByteRange.NONE)) {
                    if (found != null) {
                        note(new Store.Entry(key, found.size(), found.version()));
                    }
                }
            }
        } else {
            try (Stream<Store.Entry> entries = source.store().list(source.node().prefix(), true)) {
                entries.forEach(entry -> {
                    control.check();
                    note(entry);
                });
            }
        }
        if ((double) count != size(cells)) {
            addAbsentTimes(source, fingerprint);
        }
        boolean full = (double) count == size(cells);
        boolean refined = cutsAnew && !sparse.isEmpty();
        if (count > kept || size(cells) > 0x1p62 || (full && !refined) || !transfer.keepsFill()) {
            return full ? StoredRegions.Everywhere.FULL : StoredRegions.of(transfer);
        }
        long[] stored = Arrays.copyOf(numbers, (int) count);
        Arrays.sort(stored);
        StoredRegions.InCells listed = new StoredRegions.InCells(transfer.window(), cells, stored);
        return transfer.window().isBox() && !refined
                ? listed
                : StoredRegions.InParts.of(listed, refined ? sparse.data() : Map.of());
    }

    /// Release 0.1 read absent times without a fill value as zeros, so its copy of them must not be resumed.
    private static void addAbsentTimes(StoredArray source, Fingerprint fingerprint) {
        DataType.Kind kind = source.metadata().type().kind();
        if ((kind == DataType.Kind.DATETIME || kind == DataType.Kind.TIMEDELTA)
                && !source.metadata().skipsEmptyChunks()) {
            fingerprint.add("NaT");
        }
    }

    private static double size(Grid.Cells cells) {
        return Shapes.roughSize(cells.counts());
    }

    private void note(Store.Entry entry) {
        long[] cell = source.cellOf(entry.key());
        if (cell == null && sideFiles != null) {
            sideFiles.note(transfer, entry.key());
        }
        if (cell == null || !Regions.holds(wanted, cell)) {
            return;
        }
        fingerprint.add(entry.key(), entry.size(), entry.version());
        sample.note(cell, entry);
        if (source.isSharded()) {
            sparse.note(cell, entry.size());
        }
        if (count < kept) {
            numbers = count < numbers.length ? numbers : Arrays.copyOf(numbers, 2 * numbers.length);
            numbers[(int) count] = Shapes.ravel(Shapes.minus(cell, cells.first()), cells.counts());
        }
        count++;
    }
}
