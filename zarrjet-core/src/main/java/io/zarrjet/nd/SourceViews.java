package io.zarrjet.nd;

import io.zarrjet.nd.source.CastSource;
import io.zarrjet.nd.source.ConcatenatedSource;
import io.zarrjet.nd.source.MappedSource;
import io.zarrjet.nd.source.TransposedSource;
import java.util.List;

/// Sources that compute their values from other sources. They read nothing until they are pulled, and pass on the
/// blocks, the fill value and the data regions of their inputs, so that a sparse array stays sparse.
///
/// ```java
/// ArraySource year = SourceViews.concatenate(0, List.of(spring, summer, autumn, winter));
/// result.write(SourceViews.cast(SourceViews.transpose(year, 1, 2, 0), DataType.FLOAT32));
/// ```
///
/// A view does not close its inputs. To select, see [ArraySource#select(Selection)].
public final class SourceViews {
    private SourceViews() {}

    /// Computes each element of a block from the elements at the same place in other blocks.
    @FunctionalInterface
    public interface BlockFunction {
        /// Fills all of `out`. It is called from several threads at once, and must not keep the arrays.
        ///
        /// @param inputs a block of each source, contiguous and of the shape of `out`, which is contiguous too
        void apply(List<NdArray> inputs, NdArray out);
    }

    /// The same numbers in another type. A real number becomes the nearest value of that type, and a tie goes to
    /// the even one. Bool counts as the integers 0 and 1.
    ///
    /// A pull throws a [io.zarrjet.io.ZarrException] that names the element if a value does not fit: it is outside
    /// the range of an integer type, NaN for one, or finite and would become infinite.
    ///
    /// @throws IllegalArgumentException if the types differ and one is no number, or only the source's is complex
    public static ArraySource cast(ArraySource source, DataType type) {
        return source.dataType().equals(type) ? source : new CastSource(source, type, false, null);
    }

    /// As [#cast], but a value that does not fit becomes the nearest that does. For integers, NaN becomes 0.
    public static ArraySource castClipped(ArraySource source, DataType type) {
        return source.dataType().equals(type) ? source : new CastSource(source, type, true, null);
    }

    /// A view whose axis `i` is the source's axis `order[i]`.
    ///
    /// @throws IllegalArgumentException if `order` does not name each axis once
    public static ArraySource transpose(ArraySource source, int... order) {
        return TransposedSource.of(source, order.clone());
    }

    /// The parts one after another along an axis. The view has a fill value if all parts have the same.
    ///
    /// @throws IllegalArgumentException if there are no parts, or they differ in type or on another axis
    public static ArraySource concatenate(int axis, List<? extends ArraySource> parts) {
        return new ConcatenatedSource(axis, List.copyOf(parts));
    }

    /// A function of sources of one shape, element by element. The view has the blocks of the first source that has
    /// any.
    ///
    /// The function must not depend on where a block lies. If all sources have a fill value, it is applied to
    /// those, and the result stands for all places where no source has data.
    ///
    /// @param type that of the result
    /// @throws IllegalArgumentException if there are no sources, or they differ in shape
    public static ArraySource map(DataType type, List<? extends ArraySource> sources, BlockFunction function) {
        return new MappedSource(type, List.copyOf(sources), function);
    }
}
