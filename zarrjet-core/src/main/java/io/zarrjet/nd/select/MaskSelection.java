package io.zarrjet.nd.select;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Offsets;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.stream.LongStream;

/// The elements where a mask was true, by their positions in C order.
public record MaskSelection(long[] shape, long[] positions) implements Selection {
    public static MaskSelection of(View mask) {
        if (!mask.dataType().equals(DataType.BOOL)) {
            throw new IllegalArgumentException("a mask must be a bool array, not " + mask);
        }
        LongStream.Builder positions = LongStream.builder();
        Offsets.forEach(mask, (position, at) -> {
            if (mask.memory().get(Layouts.BYTE, at) != 0) {
                positions.add(position);
            }
        });
        return new MaskSelection(mask.shape(), positions.build().toArray());
    }

    Resolved in(long[] arrayShape) {
        if (!Arrays.equals(shape, arrayShape)) {
            throw new IndexOutOfBoundsException(this + " does not fit shape " + Arrays.toString(arrayShape));
        }
        return new ResolvedPoints(shape, positions);
    }

    @Override
    public String toString() {
        return "a mask of shape " + Arrays.toString(shape);
    }
}
