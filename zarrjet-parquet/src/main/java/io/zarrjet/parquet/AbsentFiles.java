package io.zarrjet.parquet;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// The Parquet files that the opened arrays lack. fsspec writes no file for a run of absent chunks, and keeps no
/// list of those that it wrote. So a lost file cannot be an error, and each absent one is named in a warning.
final class AbsentFiles {
    private static final int MAX_NAMED = 5;

    private final Store folder;
    private final int rows;

    /// The prefixes of the nodes whose documents have been read.
    private final Set<String> opened = ConcurrentHashMap.newKeySet();

    private final Set<String> checked = new HashSet<>();
    private final SortedSet<String> absent = new TreeSet<>();

    AbsentFiles(Store folder, int rows) {
        this.folder = folder;
        this.rows = rows;
    }

    /// Notes a key that has been read.
    void noteRead(String key) {
        if (key.endsWith(NodeDocuments.ZARRAY) || key.endsWith(NodeDocuments.ZARR_JSON)) {
            opened.add(key.substring(0, key.lastIndexOf('/') + 1));
        }
    }

    /// Notes a file that a read has not found, which is all that can be known without a listing.
    synchronized void noteAbsent(String file) {
        absent.add(file);
        if (absent.size() > MAX_NAMED + 1) {
            absent.removeLast();
        }
    }

    /// One sentence, or none. It takes one listing, if arrays have been opened since the last call.
    synchronized List<String> warnings(ZarrNode root) {
        List<String> prefixes =
                opened.stream().filter(prefix -> !checked.contains(prefix)).toList();
        if (!prefixes.isEmpty() && folder.traits().isListable()) {
            check(root, prefixes);
            checked.addAll(prefixes);
        }
        if (absent.isEmpty()) {
            return List.of();
        }
        return List.of(folder.locate("") + ": the chunks of "
                + absent.stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
                + (absent.size() > MAX_NAMED ? " and more" : "")
                + " read as fill values, since there is no such file: either they were never stored, or it was lost");
    }

    private void check(ZarrNode root, List<String> prefixes) {
        Set<String> present;
        try (Stream<Store.Entry> entries = folder.list(prefixes.size() == 1 ? prefixes.getFirst() : "", true)) {
            present = entries.map(Store.Entry::key).collect(Collectors.toSet());
        } catch (PermissionDeniedException _) {
            // Such a bucket refuses an absent file too, which is an error.
            return;
        }
        for (String prefix : prefixes) {
            LongStream.range(0, Math.ceilDiv(chunksOf(root, prefix), rows))
                    .mapToObj(number -> ParquetChunks.fileName(prefix, number))
                    .filter(file -> !present.contains(file))
                    .limit(MAX_NAMED + 1)
                    .forEach(this::noteAbsent);
        }
    }

    private static long chunksOf(ZarrNode root, String prefix) {
        try {
            ZarrNode node = root instanceof ZarrGroup group && !prefix.isEmpty()
                    ? group.get(prefix.substring(0, prefix.length() - 1))
                    : root;
            return node instanceof ZarrArray array ? array.shards().count() : 0;
        } catch (InvalidMetadataException | UnsupportedFeatureException _) {
            // Whoever opened it has had this error.
            return 0;
        }
    }
}
