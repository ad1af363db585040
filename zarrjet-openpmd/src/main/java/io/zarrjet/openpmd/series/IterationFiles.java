package io.zarrjet.openpmd.series;

import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.openpmd.io.FileErrors;
import io.zarrjet.openpmd.io.SeriesResources;
import io.zarrjet.openpmd.tree.TypedAttributes;
import io.zarrjet.openpmd.zarr.ZarrTree;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Says which file holds each iteration.
///
/// @param first a file whose root attributes stand for the series
public record IterationFiles(SeriesFile first, NavigableMap<Long, SeriesFile> files) {
    private static final Pattern PLACEHOLDER = Pattern.compile("%(0?[0-9]+)?T");
    private static final Pattern LAST_NUMBER = Pattern.compile("([0-9]+)[^0-9]*\\.[^.]*$");

    /// @param location a file, a folder of files, a file name with `%T`, or the URL of a Zarr group or an HDF5 file
    public static IterationFiles of(String location, SeriesResources resources) {
        if (isInStore(location)) {
            return ofStored(location, resources);
        }
        Path path = Path.of(location);
        String name = String.valueOf(path.getFileName());
        Matcher placeholder = PLACEHOLDER.matcher(name);
        if (!Files.exists(path) && placeholder.find()) {
            Pattern pattern = Pattern.compile(Pattern.quote(name.substring(0, placeholder.start())) + "([0-9]+)"
                    + Pattern.quote(name.substring(placeholder.end())).replace("%E", "\\E[a-z0-9]+\\Q"));
            List<SeriesFile> files = new ArrayList<>();
            for (Path file : list(path.resolveSibling(""))) {
                if (pattern.matcher(String.valueOf(file.getFileName())).matches()) {
                    files.add(file(file, resources));
                }
            }
            return ofNumbered(files, pattern, location);
        }
        if (!Files.isDirectory(path) || Backend.of(path) != null) {
            return ofFiles(List.of(file(path, resources)), location);
        }
        return ofNumbered(
                members(path).stream().map(file -> file(file, resources)).toList(), LAST_NUMBER, location);
    }

    /// Whether a location is a URL or lies in a zip file, where a series is one Zarr group or one HDF5 file.
    public static boolean isInStore(String location) {
        return location.contains("://") || isInZip(new File(location));
    }

    private static IterationFiles ofStored(String location, SeriesResources resources) {
        OpenedSource source = Sources.open(location, resources.zarrOptions());
        if (source.root().zarr() instanceof ZarrGroup group) {
            resources.closeLater(source::close);
            return ofFiles(
                    List.of(new SeriesFile(location, Backend.ZARR, () -> new ZarrTree(group, resources), resources)),
                    location);
        }
        try (source) {
            if (source.root() instanceof SourceNode.Array) {
                throw new NodeNotFoundException("this is an array, not a group").at(source.location());
            }
        }
        // A series reads unwritten chunks otherwise than a conversion does, and counts them.
        return ofHdf5(location, resources);
    }

    /// The series in one HDF5 file, at a path or URL.
    public static IterationFiles ofHdf5(String location, SeriesResources resources) {
        return ofFiles(List.of(new SeriesFile(location, Backend.HDF5, resources)), location);
    }

    /// Whether a path names a zip file, or goes on inside one. There it may have names that no [Path] can.
    private static boolean isInZip(File path) {
        for (File file = path; file != null; file = file.getParentFile()) {
            String name = file.toString().toLowerCase(Locale.ROOT);
            if ((name.endsWith(".zip") || name.endsWith(".ozx")) && file.isFile()) {
                return true;
            }
        }
        return false;
    }

    /// Whether names and layout suggest a series in another format than Zarr. It opens no file.
    public static boolean mayBeAt(Path path) {
        if (!Files.exists(path)) {
            return PLACEHOLDER.matcher(String.valueOf(path.getFileName())).find();
        }
        Backend backend = Backend.of(path);
        if (backend != null || !Files.isDirectory(path)) {
            return backend != null && backend != Backend.ZARR;
        }
        // Every folder of N5 has such a file.
        return members(path).stream()
                .anyMatch(file -> Backend.of(file) != Backend.ZARR && !file.endsWith("attributes.json"));
    }

    /// Whether a path is a folder in which no file says that it is openPMD. It opens the files until one does.
    public static boolean isFolderOfOtherFiles(Path path, SeriesResources resources) {
        return Files.isDirectory(path)
                && Backend.of(path) == null
                && members(path).stream()
                        .noneMatch(member -> file(member, resources).isMarked());
    }

    private static List<Path> members(Path folder) {
        return list(folder).stream()
                .filter(file -> !String.valueOf(file.getFileName()).startsWith(".") && Backend.of(file) != null)
                .toList();
    }

    /// A token that changes with the names, sizes and times of the files.
    public String version() {
        StringBuilder state = new StringBuilder();
        for (SeriesFile file : files.values()) {
            Path path = file.backend == Backend.ADIOS2 ? Path.of(file.location, "md.idx") : Path.of(file.location);
            try {
                state.append(Path.of(file.location).getFileName())
                        .append(' ')
                        .append(Files.size(path))
                        .append(' ')
                        .append(Files.getLastModifiedTime(path));
            } catch (IOException e) {
                throw FileErrors.of(path, e);
            }
        }
        return UUID.nameUUIDFromBytes(state.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private static SeriesFile file(Path path, SeriesResources resources) {
        Backend backend = Backend.of(path);
        return new SeriesFile(path.toString(), backend == null ? Backend.HDF5 : backend, resources);
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            // Shorter names first, so that the first file is the earliest even where numbers are not padded.
            return entries.sorted(Comparator.comparingInt(
                                    (Path path) -> path.toString().length())
                            .thenComparing(Path::toString))
                    .toList();
        } catch (IOException e) {
            throw FileErrors.of(folder, e);
        }
    }

    /// Trusts the numbers in the files' names if the first file bears them out, so that only it is opened.
    private static IterationFiles ofNumbered(List<SeriesFile> files, Pattern pattern, String location) {
        if (files.isEmpty()) {
            throw new NodeNotFoundException(
                            "no openPMD files here: none is .h5, .hdf5, .json, BP or Zarr and has such a name")
                    .at(location);
        }
        long[] numbers = files.stream()
                .map(file ->
                        pattern.matcher(String.valueOf(Path.of(file.location).getFileName())))
                .mapToLong(matcher -> matcher.find() ? number(matcher.group(1)) : -1)
                .toArray();
        SeriesFile first = files.getFirst();
        if (Arrays.stream(numbers).anyMatch(number -> number < 0)
                || !new TypedAttributes(first.root())
                        .text("iterationEncoding", "")
                        .equals("fileBased")
                || !first.iterations().equals(Set.of(numbers[0]))) {
            return ofFiles(files, location);
        }
        IterationFiles iterationFiles = new IterationFiles(first, new TreeMap<>());
        for (int i = 0; i < numbers.length; i++) {
            iterationFiles.add(numbers[i], files.get(i), location);
        }
        return iterationFiles;
    }

    private static IterationFiles ofFiles(List<SeriesFile> files, String location) {
        IterationFiles iterationFiles = new IterationFiles(files.getFirst(), new TreeMap<>());
        for (SeriesFile file : files) {
            file.iterations().forEach(number -> iterationFiles.add(number, file, location));
        }
        return iterationFiles;
    }

    private void add(long number, SeriesFile file, String location) {
        SeriesFile other = files.put(number, file);
        if (other != null) {
            throw new InvalidMetadataException("holds more than one series: iteration " + number + " is in both "
                            + other.location + " and " + file.location + "; name one file, or a pattern with %T")
                    .at(location);
        }
    }

    /// The number that a name is, or -1.
    static long number(String name) {
        try {
            return name.startsWith("+") ? -1 : Long.parseLong(name);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
