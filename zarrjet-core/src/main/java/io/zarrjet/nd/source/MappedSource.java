package io.zarrjet.nd.source;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.SourceViews;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A caller's function of one or more sources, element by element.
public final class MappedSource extends ForwardingSource implements SourceRead.Trusted {
    private final DataType type;
    private final List<ArraySource> sources;
    private final SourceViews.BlockFunction function;
    private final @Nullable View fill;

    public MappedSource(DataType type, List<ArraySource> sources, SourceViews.BlockFunction function) {
        super(leader(sources));
        this.type = type;
        this.sources = sources;
        this.function = function;
        fill = mappedFill();
    }

    /// The source whose blocks count.
    private static ArraySource leader(List<ArraySource> sources) {
        if (sources.isEmpty()) {
            throw new IllegalArgumentException("a function needs at least one source");
        }
        long[] shape = sources.getFirst().shape();
        for (ArraySource source : sources) {
            if (!Arrays.equals(source.shape(), shape)) {
                throw new IllegalArgumentException("the sources of a function differ in shape: "
                        + Arrays.toString(shape) + " and " + Arrays.toString(source.shape()));
            }
        }
        return Stream.concat(
                        sources.stream().filter(ArraySource::isSequential),
                        sources.stream().filter(source -> source.blockShape() != null))
                .findFirst()
                .orElse(sources.getFirst());
    }

    private @Nullable View mappedFill() {
        long[] one = new long[shape().length];
        Arrays.fill(one, 1);
        List<NdArray> fills = new ArrayList<>();
        for (ArraySource source : sources) {
            View own = SourceChecks.fillOf(source);
            if (own == null) {
                return null;
            }
            fills.add(own.reshape(one));
        }
        View result = View.allocate(type, one);
        try {
            function.apply(fills, result);
        } catch (RuntimeException _) {
            // Gaps are then pulled like data, so this fails again if there is one.
            return null;
        }
        return result.reshape().readOnly();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        View all = ViewPulls.checked(this, region, out);
        long itemSize = sources.stream()
                .mapToLong(source -> source.dataType().itemSize())
                .sum();
        for (Region piece : ViewPulls.pieces(input(), region, itemSize)) {
            compute(piece, new ArrayList<>(), all.box(piece.relativeTo(region)));
        }
    }

    /// Pulls the sources that are still missing, and applies the function.
    private void compute(Region piece, List<NdArray> pulled, View out) {
        if (pulled.size() < sources.size()) {
            ViewPulls.pulled(sources.get(pulled.size()), piece, values -> {
                pulled.add(values);
                compute(piece, pulled, out);
            });
            return;
        }
        ViewPulls.contiguously(out, result -> {
            // Scratch holds other arrays' data, which a caller's code must not see, nor leave in place.
            result.memory().asSlice(result.offset(), result.byteSize()).fill((byte) 0);
            function.apply(List.copyOf(pulled), result);
        });
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public List<ArraySource> inputSources() {
        return sources;
    }

    @Override
    public @Nullable NdArray fillValue() {
        return fill;
    }

    /// The regions of several sources may overlap, so only [#dataRegionsIn] can tell them.
    @Override
    public @Nullable List<Region> dataRegions() {
        return sources.size() == 1 && (fill != null || input().fillValue() == null) ? super.dataRegions() : null;
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return fill == null ? Stream.of(region) : sources.stream().flatMap(source -> source.dataRegionsIn(region));
    }
}
