package io.zarrjet.join;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.SourceViews;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Text of a fixed width, in another. NumPy gives each array the width of its longest text, padded with zeros.
final class PaddedText {
    private PaddedText() {}

    static boolean isText(DataType type) {
        return type.kind() == DataType.Kind.FIXED_STRING || type.kind() == DataType.Kind.FIXED_BYTES;
    }

    /// A pull throws [IllegalArgumentException] at a text that is too long.
    ///
    /// @param type of the same kind as that of the texts
    static ArraySource as(ArraySource texts, DataType type) {
        int given = texts.dataType().itemSize();
        int wanted = type.itemSize();
        MemorySegment padding = MemorySegment.ofArray(new byte[Math.max(0, given - wanted)]);
        return SourceViews.map(type, List.of(texts), (inputs, out) -> {
            MemorySegment from = inputs.getFirst().segment();
            MemorySegment to = out.segment().fill((byte) 0);
            for (long at = 0; at < out.size(); at++) {
                if (given > wanted
                        && from.asSlice(at * given + wanted, given - wanted).mismatch(padding) >= 0) {
                    throw new IllegalArgumentException(type + " cannot hold "
                            + ElementValues.show(
                                    inputs.getFirst().reshape(out.size()).get(at)));
                }
                MemorySegment.copy(from, at * given, to, at * wanted, Math.min(given, wanted));
            }
        });
    }
}
