package io.zarrjet.openpmd.series;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.tree.Attributes;
import io.zarrjet.openpmd.tree.Choices;
import io.zarrjet.openpmd.tree.Node;
import io.zarrjet.openpmd.tree.Session;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// One file of a series. It is opened when first needed, and its tree is kept while memory allows.
public final class SeriesFile {
    final String location;
    final Backend backend;
    private final Session session;
    private SoftReference<@Nullable Node> opened = new SoftReference<>(null);
    private SoftReference<@Nullable Node> dataGroup = new SoftReference<>(null);

    SeriesFile(String location, Backend backend, Session session) {
        this.location = location;
        this.backend = backend;
        this.session = session;
    }

    public synchronized Node root() {
        session.checkOpen();
        Node root = opened.get();
        if (root == null) {
            root = backend.open(location, session);
            Attributes attributes = new Attributes(root);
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

    /// The groups' names under `/data` by their numbers, which a name may pad with zeros.
    private static Map<Long, String> iterations(@Nullable Node data) {
        Map<Long, String> names = new TreeMap<>();
        for (String name : data == null ? List.<String>of() : data.names()) {
            long number = Catalogue.number(name);
            if (number >= 0) {
                names.put(number, name);
            }
        }
        return names;
    }

    Set<Long> iterations() {
        return iterations(data()).keySet();
    }

    public Node iteration(long number) {
        Node data = data();
        Node found = data == null ? null : data.child(Long.toString(number));
        if (found != null) {
            return found;
        }
        Map<Long, String> names = iterations(data);
        String padded = names.get(number);
        if (data == null || padded == null) {
            throw Choices.unknown("iteration", number, List.copyOf(names.keySet()))
                    .at(root().location());
        }
        return data.require("iteration", padded);
    }

    private synchronized @Nullable Node data() {
        Node data = dataGroup.get();
        if (data == null) {
            data = root().child("data");
            dataGroup = new SoftReference<>(data);
        }
        return data;
    }
}
