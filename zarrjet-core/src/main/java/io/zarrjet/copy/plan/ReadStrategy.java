package io.zarrjet.copy.plan;

import io.zarrjet.ZarrArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One way to read the source of an array.
///
/// @param units what must be read whole
/// @param values what is cheaper to read whole
/// @param pull the shape in which a foreign source is read
/// @param bytes the buffers of one thread that reads
public record ReadStrategy(
        BlockPartition units,
        BlockPartition values,
        long @Nullable [] pull,
        long bytes,
        boolean remote,
        boolean sequential) {
    private static final double MIB = 1 << 20;
    private static final double HUGE_CHUNK_BYTES = 32 * MIB;

    /// The best first.
    public static List<ReadStrategy> settings(Transfer transfer) {
        if (transfer.from() instanceof SourceArray.Foreign foreign) {
            long[] block = foreign.block();
            long[] one = new long[foreign.shape().length];
            Arrays.fill(one, 1);
            ReadStrategy free = foreign(transfer, one);
            if (block != null && decodesHugeChunks(foreign.values())) {
                return List.of(foreign(transfer, block));
            }
            // Other blocks are a preference, which yields to the limit.
            return block == null ? List.of(free) : List.of(foreign(transfer, block), free);
        }
        StoredArray source = Objects.requireNonNull(transfer.stored());
        Window window = transfer.window();
        BufferSizes weights = BufferSizes.of(source);
        return List.of(new ReadStrategy(
                window.cut(source.chunkGrid()),
                window.cut(source.grid()),
                null,
                weights.reading(),
                weights.remote(),
                false));
    }

    /// Each read of a part of such a chunk would decode all of it, and so take its memory all the same.
    private static boolean decodesHugeChunks(ArraySource values) {
        if (values instanceof ZarrArray array) {
            return Shapes.roughSize(array.chunkShape()) * BufferSizes.item(array.dataType()) > HUGE_CHUNK_BYTES
                    && array.codecs().size() > 1;
        }
        for (ArraySource input : values.inputSources()) {
            if (decodesHugeChunks(input)) {
                return true;
            }
        }
        return false;
    }

    private static ReadStrategy foreign(Transfer transfer, long[] block) {
        long[] shape = transfer.from().shape();
        double item = BufferSizes.item(transfer.type());
        BlockPartition units = transfer.window().cut(((SourceArray.Foreign) transfer.from()).gridOf(block));
        long[] pull = transfer.isSequential() && Shapes.roughSize(block) > 1
                ? block
                : BlockPartition.regular(shape, block)
                        .grown(shape, MIB / item, false)
                        .largest();
        // One form for the source's own use, one to read into, and one for a part of that.
        long bytes = (long) Math.clamp(3 * Shapes.roughSize(pull) * item, MIB, 0x1p60);
        return new ReadStrategy(units, units, pull, bytes, false, transfer.isSequential());
    }

    /// Tiles joined up to a size: first towards a shape, unless that would break the order of reading.
    BlockPartition grown(BlockPartition tiling, long[] first, double elements) {
        return (sequential ? tiling : tiling.grown(first, elements, false)).grown(units.shape(), elements, false);
    }
}
