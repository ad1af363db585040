package io.zarrjet.inspect;

import io.zarrjet.ZarrNode;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.index.IndexAudit;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.lease.Lease;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Sorts the keys of a hierarchy into those that belong to it, what writers left behind, and strays.
final class KeySurvey {
    private final Consumer<Finding> report;
    private final Set<String> expected = new HashSet<>();
    private final Set<StoredArray> indexed = new LinkedHashSet<>();
    private final List<String> leftovers = new ArrayList<>();

    KeySurvey(Consumer<Finding> report) {
        this.report = report;
    }

    /// The start of the keys under a node.
    static String prefixOf(ZarrNode node) {
        return Keys.prefixOf(node.path());
    }

    static Finding unfinishedCopy(String location) {
        return Finding.of(
                Finding.Kind.UNFINISHED_COPY, location, "a copy to here has not finished; run it again with --resume");
    }

    /// Notes that there is a node at a path, so that neither its folder nor one above it is a stray.
    void expect(String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            expected.add(path.substring(0, end) + "/");
        }
    }

    /// As [#expect(String)], and likewise for the files that OME-Zarr keeps beneath the node.
    void expect(ZarrNode node) {
        expect(node.path());
        for (String file : new OmeGroup(node.attributes()).sideFiles()) {
            expect(prefixOf(node) + file);
            expected.add(prefixOf(node) + file);
        }
    }

    void listGroup(ZarrNode group) {
        String prefix = prefixOf(group);
        try (Stream<Store.Entry> entries = group.store().list(prefix, false)) {
            entries.filter(entry -> !expected.contains(entry.key()))
                    .forEach(entry -> sort(group.store(), prefix, entry.key(), "no part of the group"));
        }
    }

    /// Returns how many of the array's chunks or shards are stored.
    long listArray(StoredArray array) {
        String prefix = array.node().prefix();
        Region grid = array.cells();
        long stored = 0;
        String index = prefix.concat(Keys.CHUNK_INDEX);
        try (Stream<Store.Entry> entries = array.store().list(prefix, true)) {
            for (Iterator<Store.Entry> listing = entries.iterator(); listing.hasNext(); ) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                String key = listing.next().key();
                long[] cell = array.cellOf(key);
                if (cell != null && Regions.holds(grid, cell)) {
                    stored++;
                } else if (key.startsWith(index) && !Keys.isTemporary(key)) {
                    indexed.add(array);
                } else {
                    sort(
                            array.store(),
                            prefix,
                            key,
                            cell == null ? "no part of the array" : "a chunk outside the array");
                }
            }
        }
        return stored;
    }

    private void sort(Store store, String prefix, String key, String problem) {
        String name = key.substring(prefix.length());
        if (name.equals(Keys.COPY_STATE)) {
            report.accept(unfinishedCopy(store.locate(key)));
        } else if (name.equals(Keys.WRITERS)) {
            try (Stream<Store.Entry> markers = store.list(key, true)) {
                markers.forEach(marker -> leftovers.add(marker.key()));
            }
        } else if (Keys.isTemporary(key)) {
            leftovers.add(key);
        } else if (Keys.isLitter(key)) {
            report.accept(Finding.of(Finding.Kind.LITTER, store.locate(key), "a desktop left it, and it does no harm"));
        } else if (!isExpected(name)) {
            report.accept(Finding.of(Finding.Kind.STRAY_FILE, store.locate(key), problem));
        }
    }

    /// The finding on an unfinished copy's state stands for all its files.
    private static boolean isExpected(String name) {
        return name.isEmpty() || name.startsWith(Keys.COPYING) || (Keys.isDocument(name) && name.indexOf('/') < 0);
    }

    /// Reports, and perhaps removes, the chunk indexes that were listed and cannot be used.
    void checkIndexes(boolean repair) {
        for (StoredArray array : indexed) {
            ZarrException fault = IndexAudit.fault(array);
            if (fault != null) {
                Finding finding =
                        Finding.of(Finding.Kind.BAD_CHUNK_INDEX, array.node().location(), "", fault);
                boolean mends = repair && finding.kind().isRepairable();
                report.accept(mends ? finding.after(() -> IndexAudit.remove(array)) : finding);
            }
        }
    }

    /// Reports, and perhaps removes, the temporary and lock files whose writers have gone.
    void settleLeftovers(Store store, boolean repair) {
        if (!leftovers.isEmpty()) {
            List<String> abandoned = new ArrayList<>(store.abandoned(leftovers));
            leftovers.stream().filter(Lease::isAbandoned).forEach(abandoned::add);
            for (String key : abandoned) {
                Finding finding = Finding.of(Finding.Kind.LEFTOVER, store.locate(key), "its writer has gone");
                report.accept(repair ? finding.after(() -> store.delete(key, Condition.ALWAYS)) : finding);
            }
        }
    }
}
