package io.zarrjet.kerchunk;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.join.Concatenation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiFunction;

/// Makes HDF5, netCDF and TIFF files one Zarr v2 without copying them, by writing where their chunks lie. The
/// result is kerchunk's JSON, which [io.zarrjet.copy.Sources#open] and Python's fsspec read.
///
/// ```java
/// try (OutputStream out = Files.newOutputStream(Path.of("era.json"))) {
///     Kerchunk.write(List.of("t2m.nc", "rain.nc"), ZarrOptions.readOnly(), out);
/// }
/// ```
///
/// Files are named by their absolute paths, or their URLs without secrets. Coordinates, text and single chunks
/// that no range can stand for are put inline, up to 16 MiB of an array. After a failure the output is
/// incomplete.
public final class Kerchunk {
    private Kerchunk() {}

    /// Writes the references of one file, or of the variables of several side by side. A variable that several
    /// files have must be equal in all. Among several, a file that is one array is named by its name without the
    /// extension.
    ///
    /// @param files paths or URLs, or patterns and lists as [Concatenation#expand] takes them
    /// @param out is flushed, and stays open
    /// @return warnings, as sentences for people
    /// @throws IllegalArgumentException if there is no file, or the files do not go together
    /// @throws io.zarrjet.io.UnsupportedFeatureException for what references cannot express
    /// @throws io.zarrjet.io.ZarrException if a file is missing or damaged
    public static List<String> write(List<String> files, ZarrOptions options, OutputStream out) throws IOException {
        return write(files, options, out, (all, json) -> FileMerge.write(all, options, json));
    }

    /// Writes the references of files that follow each other along a dimension, as one dataset. They are ordered
    /// and checked as by a [Concatenation]. Each variable must be packed, compressed and chunked alike in all, and
    /// compressed chunks must not reach past the end of any file but the last.
    ///
    /// @see #write(List, ZarrOptions, OutputStream)
    public static List<String> writeConcatenated(
            List<String> files, String dimension, ZarrOptions options, OutputStream out) throws IOException {
        return write(files, options, out, (all, json) -> FileJoin.write(all, dimension, options, json));
    }

    private static List<String> write(
            List<String> files,
            ZarrOptions options,
            OutputStream out,
            BiFunction<List<String>, JsonOutput, List<String>> writer)
            throws IOException {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("there is no file to write references for");
        }
        List<String> all = Concatenation.expand(files, options.store());
        try {
            JsonOutput json = new JsonOutput(out);
            List<String> warnings = writer.apply(all, json);
            json.finish();
            return warnings;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    static OpenedSource open(String file, ZarrOptions options) {
        OpenedSource source = Sources.open(file, options);
        if (source.root().zarr() != null) {
            try (source) {
                throw new UnsupportedFeatureException(
                                "this is " + source.format() + "; references are written for HDF5, netCDF and TIFF")
                        .at(source.location());
            }
        }
        return source;
    }
}
