package io.zarrjet.tiff;

import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.ReferencedFiles;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.NamePattern;
import io.zarrjet.tiff.dialect.Contents;
import io.zarrjet.tiff.dialect.FileSeries;
import io.zarrjet.tiff.dialect.NumberedNames;
import io.zarrjet.tiff.structure.TiffFile;
import io.zarrjet.tiff.structure.TiffLosses;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The listing of a folder that may hold TIFF files.
///
/// @param location its path or URL
record TiffFolder(ReferencedFiles files, String location, TiffLosses losses) {
    /// Every mistyped location is asked about, so a bucket is not listed further without a TIFF file in sight.
    private static final int MAX_OTHERS = 1000;

    /// Names at the top of Parquet references and of Icechunk repositories. Their providers are asked later, so that
    /// a TIFF file costs none of their requests.
    private static final Set<String> ARCHIVE_MARKS = Set.of(".zmetadata", "snapshots/", "repo", "refs/");

    /// The stack of all its TIFF files, or null if it has none, or they are only pictures beside an archive.
    @Nullable
    Contents all() {
        Set<String> marks = new HashSet<>();
        List<Store.Entry> planes = list(
                name -> {
                    if (ARCHIVE_MARKS.contains(name)) {
                        marks.add(name);
                    }
                    return NumberedNames.isTiff(name);
                },
                files.folder(location).traits().isRemote());
        boolean archive = marks.contains(".zmetadata")
                || (marks.contains("snapshots/") && (marks.contains("repo") || marks.contains("refs/")));
        return archive ? null : stack(planes, true);
    }

    /// The stack of the TIFF files that match a shell's pattern, or null if the name is no pattern for such files.
    @Nullable
    Contents matching(String pattern) {
        if (!pattern.matches(".*[*?\\[{].*")) {
            return null;
        }
        Store store = files.folder(location);
        NamePattern matcher;
        try {
            matcher = new NamePattern(pattern, store.traits());
        } catch (PatternSyntaxException _) {
            return null;
        }
        Contents found = stack(list(name -> NumberedNames.isTiff(name) && matcher.matches(name), false), false);
        if (found == null && NumberedNames.isTiff(pattern)) {
            throw (store.traits().isListable()
                            ? new NodeNotFoundException("no file matches this pattern")
                            : new UnsupportedFeatureException(
                                    "a pattern needs a listing, which this server does not give"))
                    .at(store.locate(pattern));
        }
        return found;
    }

    private @Nullable Contents stack(List<Store.Entry> entries, boolean whole) {
        return entries.isEmpty()
                ? null
                : FileSeries.of(
                        entries.stream().map(Store.Entry::key).toList(),
                        whole,
                        name -> new TiffFile(files.open(new FileLocation(location, name)), losses));
    }

    private List<Store.Entry> list(Predicate<String> wanted, boolean impatient) {
        Store store = files.folder(location);
        List<Store.Entry> found = new ArrayList<>();
        if (!store.traits().isListable()) {
            return found;
        }
        try (Stream<Store.Entry> listing = store.list("", false)) {
            Iterator<Store.Entry> entries = listing.iterator();
            for (long seen = 0; !(impatient && found.isEmpty() && seen == MAX_OTHERS) && entries.hasNext(); seen++) {
                Store.Entry entry = entries.next();
                if (wanted.test(entry.key()) && !entry.isPrefix()) {
                    found.add(entry);
                }
                if (found.size() > TiffFile.MAX_PAGES) {
                    throw new UnsupportedFeatureException("there are more than the limit of 1,000,000 TIFF files")
                            .at(store.locate(""));
                }
            }
        } catch (PermissionDeniedException e) {
            // Those who may read a bucket often may not list it.
            if (!found.isEmpty() || !store.traits().isRemote()) {
                throw e;
            }
        }
        return found;
    }

    /// A token that changes when one of these files does. A local file is known by its size and time, which end its
    /// version, and stay the same when it is mounted elsewhere.
    String versionOf(Set<String> names) {
        boolean remote = files.folder(location).traits().isRemote();
        String all = list(names::contains, false).stream()
                .sorted(Comparator.comparing(Store.Entry::key))
                .map(entry -> {
                    String version = String.valueOf(entry.version());
                    return entry + version.substring(remote ? 0 : version.lastIndexOf(' ') + 1);
                })
                .collect(Collectors.joining("/"));
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
