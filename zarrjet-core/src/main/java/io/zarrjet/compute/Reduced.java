package io.zarrjet.compute;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The result of a [Reduce] along some axes. It is computed as it is read, each time, and so may be larger than
/// memory. Its source must stay open meanwhile.
///
/// Reading it throws [io.zarrjet.io.ZarrException] at a damaged chunk, and at a sum that its type cannot hold.
public final class Reduced {
    private final Variable input;
    private final Aggregation aggregation;
    private final ReducedSource source;
    private final ArraySource values;

    Reduced(Variable input, Aggregation aggregation, ReducedSource source, ArraySource values) {
        this.input = input;
        this.aggregation = aggregation;
        this.source = source;
        this.values = values;
    }

    /// The elements, as a view. Pull whole blocks of it, so that no chunk is decoded twice.
    public ArraySource values() {
        return values;
    }

    /// Computes all elements.
    public NdArray read() {
        return NdArray.read(values);
    }

    /// The elements with their dimension names, attributes and coordinates.
    public Variable variable() {
        ResultDataset dataset = new ResultDataset(input, aggregation, source.axes(), values);
        return dataset.root() instanceof SourceNode.Group group
                ? Dataset.of(group, input.location()).variable(dataset.name())
                : Variable.of((SourceNode.Array) dataset.root(), input.location());
    }

    /// As [#save(String, CopyOptions)], with the default options.
    public List<String> save(String location) {
        return save(location, CopyOptions.defaults());
    }

    /// Stores the result as a Zarr. If the source has coordinates, that is a dataset as xarray reads it: a group
    /// with the result under the source's name, and the coordinates that still apply. Otherwise it is an array.
    /// With [CopyOptions#withPyramid] it is an OME-Zarr image.
    ///
    /// A failure removes what was written. What is overwritten goes only once the whole result is computed, which
    /// past 16 MiB waits in the system's temporary folder.
    ///
    /// @return sentences for people about what the result does not carry
    /// @throws io.zarrjet.io.NodeExistsException if something is in the way, unless the options overwrite it
    public List<String> save(String location, CopyOptions options) {
        if (location.isEmpty()) {
            throw new IllegalArgumentException("the destination is empty; the working folder is \".\"");
        }
        try (StagedResult staged = new StagedResult(values)) {
            ResultDataset dataset = new ResultDataset(input, aggregation, source.axes(), staged);
            staged.accompany(dataset.coordinates());
            return save(dataset, location, options);
        }
    }

    private static List<String> save(ResultDataset dataset, String location, CopyOptions options) {
        List<String> warnings = new ArrayList<>(dataset.warnings());
        File folder = new File(location);
        boolean existed = folder.exists();
        try (Store store = Store.open(location, options.store());
                ZarrCopy copy = ZarrCopy.open(
                        dataset.root(), store, options.withConsolidate(dataset.root() instanceof SourceNode.Group))) {
            try {
                copy.run();
            } catch (RuntimeException | Error e) {
                discard(copy, e);
                // A store leaves its own folder behind. Only an empty one is deleted.
                var _ = !existed && folder.isDirectory() && folder.delete();
                throw e;
            }
            warnings.addAll(copy.warnings());
        }
        return warnings;
    }

    private static void discard(ZarrCopy copy, Throwable failure) {
        boolean interrupted = Thread.interrupted();
        try {
            copy.discard();
        } catch (RuntimeException also) {
            failure.addSuppressed(also);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /// This result with elements that are computed elsewhere, or have been read already.
    ///
    /// @throws IllegalArgumentException unless they have the type and shape of the [#values]
    public Reduced withValues(ArraySource computed) {
        if (!computed.dataType().equals(values.dataType()) || !Arrays.equals(computed.shape(), values.shape())) {
            throw new IllegalArgumentException(
                    "the result is " + values.dataType() + " " + Arrays.toString(values.shape()));
        }
        return new Reduced(input, aggregation, source, computed);
    }
}
