package io.zarrjet.copy;

import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.copy.source.DerivedSource;
import io.zarrjet.copy.source.Fingerprint;
import io.zarrjet.copy.source.SideFiles;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.io.NodeNotFoundException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lists what a copy reads from a tree that steps have derived. Whatever they left alone is taken from the listing
/// of the first source, and so is copied as it would be without them.
final class DerivedSources {
    private DerivedSources() {}

    /// @param first the listing of the first source if that is a Zarr, and else null
    static CopySource of(OpenedSource opened, @Nullable CopySource first, Consumer<Fingerprint> firstVersion) {
        List<Derivation> steps = opened.steps;
        Map<CopySource.Folder, SourceArray.InStore> stored = new LinkedHashMap<>();
        if (first != null) {
            for (SourceArray array : first.arrays().values()) {
                stored.put(CopySource.Folder.of(array).getFirst(), (SourceArray.InStore) array);
            }
        }
        CopySource tree = ForeignSources.empty(opened.location(), firstVersion, opened::close);
        new TreeMembers(tree, first == null, stored).addAll(opened.root());
        Set<StoredArray> viewed = new LinkedHashSet<>();
        for (SourceArray array : tree.arrays().values()) {
            if (array instanceof SourceArray.Foreign) {
                for (CopySource.Folder folder : CopySource.Folder.of(array)) {
                    SourceArray.InStore input = stored.get(folder);
                    if (input != null) {
                        viewed.add(input.array());
                    }
                }
            }
        }
        List<String> warnings = new ArrayList<>();
        List<String> inputs = new ArrayList<>();
        StringJoiner description = new StringJoiner(" ");
        for (Derivation step : steps) {
            inputs.addAll(step.inputs);
            description.add(step.description.isEmpty() ? "(derived)" : step.description);
        }
        SideFiles sideFiles = first == null ? null : first.sideFiles();
        if (first != null && sideFiles != null) {
            sideFiles.leaveOut(matchGroups(first, opened.first(), tree, warnings));
            tree.arrays().forEach((path, array) -> {
                if (array instanceof SourceArray.Foreign && first.arrays().containsKey(path)) {
                    sideFiles.searchIn(path);
                }
            });
        }
        return new CopySource(
                tree.location(),
                first == null ? 3 : first.zarrFormat(),
                tree.groups(),
                tree.arrays(),
                tree.leftOut(),
                first == null ? null : first.root(),
                sideFiles,
                fingerprint -> {
                    firstVersion.accept(fingerprint);
                    steps.forEach(step -> fingerprint.add(step.version));
                },
                tree.owned(),
                new DerivedSource(
                        description.toString(),
                        () -> Stream.concat(opened.warningsOfCopy().stream(), warnings.stream())
                                .toList(),
                        List.copyOf(viewed),
                        inputs));
    }

    /// Keeps consolidated what was so, and returns the paths of the nodes that the steps have dropped.
    private static Set<String> matchGroups(
            CopySource first, OpenedSource opened, CopySource tree, List<String> warnings) {
        Set<String> dropped = new HashSet<>(first.arrays().keySet());
        dropped.removeAll(tree.arrays().keySet());
        first.groups().forEach((path, group) -> {
            CopySource.Group kept = tree.groups().get(path);
            if (kept != null) {
                tree.groups().put(path, new CopySource.Group(kept.attributes(), group.consolidated()));
            } else {
                dropped.add(path);
                try {
                    var _ = opened.get(path);
                } catch (NodeNotFoundException _) {
                    warnings.add("/" + path + ": left out, as it is a folder and no group; copy the source first");
                }
            }
        });
        return dropped;
    }
}
