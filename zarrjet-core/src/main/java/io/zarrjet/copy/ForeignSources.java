package io.zarrjet.copy;

import io.zarrjet.ZarrNode;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.source.CanonicalNames;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.copy.source.DerivedSource;
import io.zarrjet.copy.source.Fingerprint;
import io.zarrjet.copy.source.SourceContents;
import io.zarrjet.io.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Lists what a copy reads from an opened source, or from a caller's nodes.
final class ForeignSources {
    private ForeignSources() {}

    /// Takes the source over, also if it fails.
    static CopySource of(OpenedSource opened) {
        try {
            ZarrNode zarr = opened.first().root().zarr();
            if (!opened.steps.isEmpty()) {
                return zarr != null
                        ? DerivedSources.of(opened, CopySource.of(zarr, () -> {}), _ -> {})
                        : DerivedSources.of(opened, null, fingerprint -> addVersion(opened, fingerprint));
            }
            CopySource source = zarr != null
                    ? CopySource.of(zarr, opened::close)
                    : of(
                            opened.root(),
                            opened.location(),
                            fingerprint -> addVersion(opened, fingerprint),
                            opened::close,
                            true);
            return source.withWarnings(opened::warningsOfCopy);
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /// @param ofFile as in [TreeMembers]
    static CopySource of(
            SourceNode root, String location, Consumer<Fingerprint> version, Runnable owned, boolean ofFile) {
        CopySource source = empty(location, version, owned);
        new TreeMembers(source, ofFile, Map.of()).addAll(root);
        return source;
    }

    static CopySource empty(String location, Consumer<Fingerprint> version, Runnable owned) {
        return new CopySource(
                location,
                3,
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new ArrayList<>(),
                null,
                null,
                version,
                owned,
                DerivedSource.NONE);
    }

    /// See [OpenedSource#version].
    static String version(OpenedSource opened) {
        Fingerprint fingerprint = new Fingerprint();
        ZarrNode zarr = opened.first().root().zarr();
        if (zarr == null) {
            addVersion(opened, fingerprint);
        } else {
            for (SourceArray array : CopySource.of(zarr, () -> {}).arrays().values()) {
                SourceContents.addViewed(((SourceArray.InStore) array).array(), fingerprint);
            }
        }
        opened.steps.forEach(step -> fingerprint.add(step.description + step.version));
        return fingerprint.toString();
    }

    private static void addVersion(OpenedSource opened, Fingerprint fingerprint) {
        String location = opened.file;
        String version = opened.tree == null ? null : opened.tree.version();
        Path path = version == null ? CanonicalNames.local(location) : null;
        if (path == null || !Files.exists(path)) {
            fingerprint.add("", 0, version != null ? version : location);
            return;
        }
        try (Stream<Path> files = Files.walk(path.toRealPath())) {
            for (Iterator<Path> all = files.filter(Files::isRegularFile).iterator(); all.hasNext(); ) {
                Path file = all.next();
                fingerprint.add(
                        String.valueOf(file.getFileName()),
                        Files.size(file),
                        Files.getLastModifiedTime(file).toString());
            }
        } catch (IOException | UncheckedIOException e) {
            throw new StoreException("cannot list: " + e.getMessage(), e).at(location);
        }
    }
}
