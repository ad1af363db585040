package io.zarrjet.join;

import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.lease.Lease;
import io.zarrjet.store.lease.LeaseRole;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Grows a dataset along a dimension by the steps of another.
///
/// ```java
/// try (OpenedSource month = Sources.open("2021-01.nc");
///         ZarrGroup era = Zarr.openGroup("era.zarr", ZarrOptions.readWrite())) {
///     DatasetAppend.run(month, era, "time");
/// }
/// ```
///
/// The new values take the destination's packing and epoch. Of the old chunks, only those that end within the new
/// steps are rewritten.
///
/// 1. Become the destination's one owner, as a copy does, and check everything.
/// 2. Write the new steps of all arrays beyond their stored shapes, where no reader looks.
/// 3. Store a record of the append. Then store each array's new shape, the coordinate's last.
/// 4. Store any consolidated metadata, whose readers so see all shapes change at once. Delete the record.
///
/// After a kill the old steps are whole, and the same call finishes the job. While the record is there, any other
/// append is refused.
public final class DatasetAppend {
    private final long start;
    private final long count;
    private final List<String> warnings;

    private DatasetAppend(AppendPlan plan, OpenedSource source) {
        start = plan.record().start();
        count = plan.record().count();
        List<String> all = new ArrayList<>(source.warnings());
        all.addAll(plan.warnings());
        warnings = List.copyOf(all);
    }

    /// Appends, within the memory budget of the destination's options. Its handle is refreshed.
    ///
    /// @throws io.zarrjet.io.ZarrException before anything is written, if steps are there already, or come before
    ///     the last one; if a value does not fit the destination's packing; if the dimension has no coordinate; or
    ///     if the two differ as those of a [Concatenation] may not. The source may lack variables that do not have
    ///     the dimension.
    /// @throws IllegalArgumentException if the destination has no such dimension
    /// @throws IllegalStateException if it is open for reading only
    public static DatasetAppend run(OpenedSource source, ZarrGroup destination, String dimension) {
        if (!destination.options().writable()) {
            throw new IllegalStateException(
                    destination.location() + " is open for reading only; use ZarrOptions.readWrite()");
        }
        if (!destination.store().traits().isWritable()) {
            throw new UnsupportedFeatureException("this store is read-only").at(destination.location());
        }
        String prefix = Keys.prefixOf(destination.path());
        try (Lease lease = Lease.take(destination.store(), prefix, LeaseRole.COPY)) {
            PartTree to = members(destination);
            AppendPlan plan = plan(source, destination, to, dimension);
            new AppendWriter(lease.fenced(), destination, to, plan).run();
            destination.refresh();
            return new DatasetAppend(plan, source);
        }
    }

    /// What [#run] would do or refuse. It changes nothing.
    public static DatasetAppend dryRun(OpenedSource source, ZarrGroup destination, String dimension) {
        return new DatasetAppend(plan(source, destination, members(destination), dimension), source);
    }

    private static AppendPlan plan(OpenedSource source, ZarrGroup destination, PartTree to, String dimension) {
        AppendRecord begun = AppendRecord.read(destination.store(), Keys.prefixOf(destination.path()));
        return AppendPlan.of(
                PartTree.of(source), to, dimension, begun, destination.options().memoryBudget());
    }

    /// A writable group reads the arrays' own documents, which consolidated metadata may lag behind.
    private static PartTree members(ZarrGroup destination) {
        Store store = destination.store();
        Map<String, SourceNode> nodes = new LinkedHashMap<>(Map.of("", SourceNode.of(destination)));
        destination.walk().forEach((path, node) -> nodes.put(path, SourceNode.of(node)));
        String prefix = Keys.prefixOf(destination.path());
        return new PartTree(destination.location(), nodes, path -> store.locate(prefix + path));
    }

    /// The index of the first new step.
    public long start() {
        return start;
    }

    /// The number of new steps.
    public long count() {
        return count;
    }

    /// Sentences for people about a gap, values that are rounded to the destination's packing, and the source's
    /// attributes and side files, which are not taken.
    public List<String> warnings() {
        return warnings;
    }
}
