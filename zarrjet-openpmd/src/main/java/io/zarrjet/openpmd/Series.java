package io.zarrjet.openpmd;

import io.zarrjet.ZarrOptions;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.openpmd.io.SeriesResources;
import io.zarrjet.openpmd.series.IterationFiles;
import io.zarrjet.openpmd.series.SeriesFile;
import io.zarrjet.openpmd.tree.TypedAttributes;
import io.zarrjet.openpmd.tree.UnknownNames;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The output of a simulation in openPMD: iterations, each with fields on meshes and species of particles.
///
/// ```java
/// try (Series series = Series.open("diags/data_%T.h5")) {
///     Iteration step = series.iteration(400);
///     NdArray plane = step.field("E/y").slice("y", 0).read();
///     Particles fast = step.species("electrons").read(List.of("x", "ux", "w"), Range.above("ux", 1));
/// }
/// ```
public final class Series implements AutoCloseable {
    private final String location;
    private final SeriesResources resources;
    private final IterationFiles iterationFiles;
    private volatile double @Nullable [] times;

    private Series(String location, SeriesResources resources) {

        this.resources = resources;
        iterationFiles = IterationFiles.of(location, resources);
        // A URL may hold a secret, which the Zarr group's own name leaves out.
        this.location = location.contains("://") ? iterationFiles.first().root().location() : location;
    }

    /// Opens a series in HDF5, JSON, ADIOS2 or Zarr. With a file for each iteration, only the first is opened.
    ///
    /// @param location a file, a folder of files, a file name in which `%T` stands for the iteration, or the URL of
    ///     a Zarr group or an HDF5 file
    /// @throws io.zarrjet.io.ZarrException if there is no series, its file is damaged, or ADIOS2 is needed and
    ///     absent
    public static Series open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// As [#open(String)], with options. Those of the store apply to any URL, and the others to a series in Zarr.
    /// Their counters are not used: see [#counts].
    public static Series open(String location, ZarrOptions options) {
        SeriesResources resources = new SeriesResources(options);
        try {
            return new Series(location, resources);
        } catch (RuntimeException e) {
            resources.close();
            throw e;
        }
    }

    /// The root's attributes: strings, booleans, `Long`, `BigInteger`, `Double`, and lists and maps of them.
    public Map<String, @Nullable Object> attributes() {
        return iterationFiles.first().root().attributes();
    }

    /// The numbers of the iterations, ascending.
    public long[] iterations() {
        return iterationFiles.files().keySet().stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /// The time of each of the [#iterations], in seconds. The first call opens every file.
    public double[] times() {
        double[] known = times;
        if (known == null) {
            known = Arrays.stream(iterations())
                    .mapToDouble(number -> iteration(number).time())
                    .toArray();
            times = known;
        }
        return known.clone();
    }

    /// The iteration of a number.
    public Iteration iteration(long number) {
        SeriesFile file = iterationFiles.files().get(number);
        if (file == null) {
            throw UnknownNames.unknown(
                            "iteration",
                            number,
                            List.copyOf(iterationFiles.files().keySet()))
                    .at(location);
        }
        return new Iteration(number, file.iteration(number), new TypedAttributes(file.root()));
    }

    /// The iteration whose time is nearest, and of two the one with the lower number. It needs all the [#times].
    public Iteration nearest(double seconds) {
        if (Double.isNaN(seconds)) {
            throw new IllegalArgumentException("a time cannot be NaN");
        }
        double[] all = times();
        // Far from the series, rounding would make all distances equal.
        var span = Arrays.stream(all).filter(time -> !Double.isNaN(time)).summaryStatistics();
        if (span.getCount() == 0) {
            throw new NodeNotFoundException("the series has no iteration with a time").at(location);
        }
        double wanted = Math.clamp(seconds, span.getMin(), span.getMax());
        int best = 0;
        for (int i = 1; i < all.length; i++) {
            if (Double.compare(Math.abs(all[i] - wanted), Math.abs(all[best] - wanted)) < 0) {
                best = i;
            }
        }
        return iteration(iterations()[best]);
    }

    /// The array data read so far, through anything that came from this series.
    public ReadCounts counts() {
        return new ReadCounts(resources.blocks(), resources.bytes());
    }

    /// Closes the files. Arrays that were read stay valid; further reads throw [IllegalStateException].
    @Override
    public void close() {
        resources.close();
    }
}
