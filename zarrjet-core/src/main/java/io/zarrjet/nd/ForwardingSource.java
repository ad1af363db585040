package io.zarrjet.nd;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The base of a view that has an element for each element of one input. It passes on all that the input tells
/// about itself, also what later releases add.
///
/// A view that changes values must also change the [#fillValue], and one that changes their type, the [#dataType].
public abstract class ForwardingSource implements ArraySource {
    private final ArraySource input;

    /// Starts a view of `input`.
    protected ForwardingSource(ArraySource input) {
        this.input = Objects.requireNonNull(input, "input");
    }

    /// The source that this one reads.
    protected final ArraySource input() {
        return input;
    }

    @Override
    public List<ArraySource> inputSources() {
        return List.of(input);
    }

    @Override
    public DataType dataType() {
        return input.dataType();
    }

    @Override
    public long[] shape() {
        return input.shape();
    }

    @Override
    public long @Nullable [] blockShape() {
        return input.blockShape();
    }

    @Override
    public long[] blockOffset() {
        return input.blockOffset();
    }

    @Override
    public boolean isSequential() {
        return input.isSequential();
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        return input.dataRegions();
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return input.dataRegionsIn(region);
    }

    @Override
    public @Nullable NdArray fillValue() {
        return input.fillValue();
    }
}
