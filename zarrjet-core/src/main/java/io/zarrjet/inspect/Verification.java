package io.zarrjet.inspect;

import io.zarrjet.ProgressListener;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Decodes everything that is stored under an array or group, and looks for files that do not belong there.
///
/// Each [Finding] goes to a consumer as it is made, one at a time but from any thread, and the check goes on.
/// Others may write meanwhile. Where the store cannot list, every chunk is asked for, and stray files are not seen.
///
/// A location without a node, or with metadata that cannot be read, throws as [Sources#open] does. In another
/// format than Zarr, every member is opened and every block is read, and there is nothing to repair.
public final class Verification {
    private final boolean repair;
    private final Consumer<Finding> consumer;
    private final ProgressListener progress;
    private final KeySurvey survey = new KeySurvey(this::report);
    private long problems;
    private long repaired;
    private long done;
    private long total;

    /// What a verification covered. Immutable.
    public static final class Summary {
        private final long arrays;
        private final long chunks;
        private final long problems;
        private final long repaired;
        private final List<String> warnings;

        private Summary(long arrays, long chunks, long problems, long repaired) {
            this(arrays, chunks, problems, repaired, List.of());
        }

        private Summary(long arrays, long chunks, long problems, long repaired, List<String> warnings) {
            this.warnings = warnings;
            this.arrays = arrays;
            this.chunks = chunks;
            this.problems = problems;
            this.repaired = repaired;
        }

        /// The arrays whose chunks were checked.
        public long arrays() {
            return arrays;
        }

        /// The chunks and inner chunks that decoded.
        public long chunks() {
            return chunks;
        }

        /// The findings that still stand, apart from [Finding.Kind#LITTER].
        public long problems() {
            return problems;
        }

        /// The findings that were put right.
        public long repaired() {
            return repaired;
        }

        /// The [OpenedSource#warnings] of a location: what may be amiss although it reads, such as planes that were
        /// never recorded.
        public List<String> warnings() {
            return warnings;
        }

        @Override
        public String toString() {
            return arrays + " arrays, " + chunks + " chunks, " + problems + " problems, " + repaired + " repaired";
        }
    }

    private Verification(boolean repair, Consumer<Finding> consumer, ProgressListener progress) {
        this.repair = repair;
        this.consumer = consumer;
        this.progress = progress;
    }

    /// Checks a path or URL in any format, and changes nothing. Progress counts a Zarr's stored values, or
    /// elements.
    public static Summary check(
            String location, ZarrOptions options, Consumer<Finding> findings, ProgressListener progress) {
        return new Verification(false, findings, progress).run(location, options);
    }

    /// Checks the node at a store's root, and changes nothing.
    public static Summary check(
            Store store, ZarrOptions options, Consumer<Finding> findings, ProgressListener progress) {
        return new Verification(false, findings, progress).run(store, options);
    }

    /// Checks any source by reading all that it holds, and changes nothing. A stored array is checked chunk by
    /// chunk, and any other source block by block, but neither for stray files. Progress counts stored values or
    /// elements.
    ///
    /// @param location names the source in findings whose failure does not tell a place
    public static Summary check(
            ArraySource source, String location, Consumer<Finding> findings, ProgressListener progress) {
        Verification verification = new Verification(false, findings, progress);
        long chunks;
        if (source instanceof ZarrArray array) {
            ChunkCheck check = new ChunkCheck(array, false, verification::report, verification::advance);
            verification.total = check.visitsAll()
                    ? array.shards().count()
                    : Footprint.of(array).shards();
            chunks = check.run();
        } else {
            chunks = new SourceCheck(source, location, verification::report).run(progress);
        }
        return new Summary(1, chunks, verification.problems, 0);
    }

    /// Checks a path or URL, and puts right what [Finding.Kind#isRepairable]. It never changes a value that can be
    /// read, and never removes a damaged chunk, a stray file or a file of a running writer.
    public static Summary repair(
            String location, ZarrOptions options, Consumer<Finding> findings, ProgressListener progress) {
        return new Verification(true, findings, progress).run(location, options);
    }

    /// As [#repair(String, ZarrOptions, Consumer, ProgressListener)], for the node at a store's root.
    public static Summary repair(
            Store store, ZarrOptions options, Consumer<Finding> findings, ProgressListener progress) {
        return new Verification(true, findings, progress).run(store, options);
    }

    /// Consolidated metadata would hide damage to the documents that it copies.
    private static ZarrOptions direct(Store store, ZarrOptions options) {
        return options.withWritable(false).withConsolidated(!store.traits().isListable());
    }

    private Summary run(String location, ZarrOptions options) {
        try (Store store = Store.open(location, options.store());
                OpenedSource source = openUnlessCopying(store, () -> Sources.open(location, direct(store, options)))) {
            if (source == null) {
                return new Summary(0, 0, problems, repaired);
            }
            ZarrNode root = source.root().zarr();
            Summary found = root != null ? run(root) : run(source);
            return new Summary(found.arrays, found.chunks, found.problems, found.repaired, source.warnings());
        }
    }

    private Summary run(Store store, ZarrOptions options) {
        try (ZarrNode root = openUnlessCopying(store, () -> Zarr.open(store, direct(store, options)))) {
            return root == null ? new Summary(0, 0, problems, repaired) : run(root);
        }
    }

    /// Reports an unfinished copy, and gives null for it: a copy writes its metadata last.
    private <T> @Nullable T openUnlessCopying(Store store, Supplier<T> opener) {
        try {
            return opener.get();
        } catch (NodeNotFoundException e) {
            if (!reportCopy(store)) {
                throw e;
            }
            return null;
        }
    }

    private Summary run(ZarrNode root) {
        if (!root.store().traits().isListable()) {
            reportCopy(root.store());
        }
        List<ChunkCheck> arrays = survey(root);
        long chunks = 0;
        for (ChunkCheck array : arrays) {
            chunks += array.run();
        }
        survey.settleLeftovers(root.store(), repair);
        survey.checkIndexes(repair);
        return new Summary(arrays.size(), chunks, problems, repaired);
    }

    private Summary run(OpenedSource source) {
        Map<String, ArraySource> arrays = source.arrays(
                (path, failure) -> report(Finding.of(Finding.Kind.BAD_METADATA, source.locate(path), "", failure)));
        long chunks = SourceCheck.runAll(arrays, source::locate, this::report, progress);
        return new Summary(arrays.size(), chunks, problems, repaired);
    }

    private boolean reportCopy(Store store) {
        try (Snapshot state = store.open(Keys.COPY_STATE, ByteRange.NONE)) {
            if (state != null) {
                report(KeySurvey.unfinishedCopy(store.locate(Keys.COPY_STATE)));
            }
            return state != null;
        } catch (PermissionDeniedException e) {
            // Many servers refuse every hidden name.
            return false;
        }
    }

    private List<ChunkCheck> survey(ZarrNode root) {
        List<ZarrNode> nodes = new ArrayList<>(List.of(root));
        if (root instanceof ZarrGroup group) {
            Set<String> unreadable = new HashSet<>();
            Map<String, ZarrNode> descendants = group.walk((path, failure) -> {
                unreadable.add(path);
                survey.expect(KeySurvey.prefixOf(root) + path);
                report(Finding.of(
                        Finding.Kind.BAD_METADATA, root.store().locate(KeySurvey.prefixOf(root) + path), "", failure));
            });
            nodes.addAll(descendants.values());
            ImageCheck.run(root, descendants, unreadable, this::report);
        }
        nodes.forEach(survey::expect);
        List<ChunkCheck> arrays = new ArrayList<>();
        for (ZarrNode node : nodes) {
            try {
                if (node instanceof ZarrArray array) {
                    ChunkCheck check = new ChunkCheck(array, repair, this::report, this::advance);
                    long listed = node.store().traits().isListable() ? survey.listArray(check.array()) : 0;
                    total += check.visitsAll() ? array.shards().count() : listed;
                    arrays.add(check);
                } else if (node.store().traits().isListable()) {
                    survey.listGroup(node);
                    if (node.path().equals(root.path())) {
                        Staleness.check(node, this::report);
                    }
                }
            } catch (ZarrException e) {
                report(Finding.of(Finding.Kind.BAD_METADATA, node.location(), "", e));
            }
        }
        return arrays;
    }

    private synchronized void report(Finding finding) {
        repaired += finding.repaired() ? 1 : 0;
        problems += finding.repaired() || finding.kind() == Finding.Kind.LITTER ? 0 : 1;
        consumer.accept(finding);
    }

    private synchronized void advance() {
        done++;
        progress.progressed(done, Math.max(done, total));
    }
}
