package io.zarrjet.openpmd.series;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.io.SeriesResources;
import io.zarrjet.openpmd.tree.TreeNode;
import io.zarrjet.openpmd.tree.TypedAttributes;
import io.zarrjet.openpmd.tree.UnknownNames;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One file of a series. It is opened when first needed, and its tree is kept while memory allows.
public final class SeriesFile {
    final String location;
    final Backend backend;
    private final Supplier<TreeNode> opener;
    private final SeriesResources resources;
    private SoftReference<@Nullable TreeNode> opened = new SoftReference<>(null);
    private SoftReference<@Nullable TreeNode> dataGroup = new SoftReference<>(null);

    SeriesFile(String location, Backend backend, SeriesResources resources) {
        this(location, backend, () -> backend.open(location, resources), resources);
    }

    SeriesFile(String location, Backend backend, Supplier<TreeNode> opener, SeriesResources resources) {
        this.opener = opener;
        this.location = location;
        this.backend = backend;
        this.resources = resources;
    }

    public synchronized TreeNode root() {
        resources.checkOpen();
        TreeNode root = opened.get();
        if (root == null) {
            root = opener.get();
            TypedAttributes attributes = new TypedAttributes(root);
            if (!attributes.has("openPMD")) {
                throw new InvalidMetadataException("is no openPMD series: it lacks the attribute \"openPMD\"")
                        .at(root.location());
            }
            String version = attributes.text("openPMD", "");
            if (!version.startsWith("1.") && !version.startsWith("2.")) {
                throw new UnsupportedFeatureException("follows openPMD " + version + "; supported are 1 and 2")
                        .at(root.location());
            }
            opened = new SoftReference<>(root);
        }
        return root;
    }

    /// Whether it has the attribute that makes it openPMD.
    boolean isMarked() {
        try {
            return new TypedAttributes(opener.get()).has("openPMD");
        } catch (InvalidMetadataException _) {
            return false;
        }
    }

    /// The groups' names under `/data` by their numbers, which a name may pad with zeros.
    private static Map<Long, String> iterations(@Nullable TreeNode data) {
        Map<Long, String> names = new TreeMap<>();
        for (String name : data == null ? List.<String>of() : data.names()) {
            long number = IterationFiles.number(name);
            if (number >= 0) {
                names.put(number, name);
            }
        }
        return names;
    }

    Set<Long> iterations() {
        return iterations(data()).keySet();
    }

    public TreeNode iteration(long number) {
        TreeNode data = data();
        TreeNode found = data == null ? null : data.child(Long.toString(number));
        if (found != null) {
            return found;
        }
        Map<Long, String> names = iterations(data);
        String padded = names.get(number);
        if (data == null || padded == null) {
            throw UnknownNames.unknown("iteration", number, List.copyOf(names.keySet()))
                    .at(root().location());
        }
        return data.require("iteration", padded);
    }

    private synchronized @Nullable TreeNode data() {
        TreeNode data = dataGroup.get();
        if (data == null) {
            data = root().child("data");
            dataGroup = new SoftReference<>(data);
        }
        return data;
    }
}
