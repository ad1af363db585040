package io.zarrjet.format.draft;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Shapes;
import java.math.BigInteger;
import java.util.Arrays;

/// Chooses the shapes of chunks and shards for a size in bytes.
public final class ChunkSizes {
    /// Large enough to hide the cost of a file or a request, and small enough to stay in a core's cache.
    static final long DEFAULT_CHUNK_BYTES = 1 << 20;

    /// What a string is taken to weigh.
    private static final int VARIABLE_ITEM_BYTES = 32;

    /// An axis that is empty now will be appended to, and is taken to grow this long.
    private static final long EMPTY_EXTENT = 1 << 20;

    private static final long LARGEST_FACTOR_TRIED = 1 << 16;

    private ChunkSizes() {}

    /// Chunks of at most `bytes`, as near to a cube of powers of two as the shape allows.
    static long[] chunks(long[] shape, DataType type, long bytes) {
        long[] one = new long[shape.length];
        Arrays.fill(one, 1);
        long[] chunks = shards(shape, one, type, bytes);
        for (int axis = 0; axis < shape.length; axis++) {
            chunks[axis] = shape[axis] == 0 ? chunks[axis] : Math.min(chunks[axis], shape[axis]);
        }
        return chunks;
    }

    /// Whole numbers of chunks, of at most `bytes` unless one chunk is larger. The shortest edge is doubled first.
    public static long[] shards(long[] shape, long[] chunks, DataType type, long bytes) {
        long[] shards = chunks.clone();
        while (true) {
            int shortest = -1;
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                if (shards[axis] < extent(shape[axis]) && (shortest < 0 || shards[axis] < shards[shortest])) {
                    shortest = axis;
                }
            }
            if (shortest < 0 || shards[shortest] > Long.MAX_VALUE / 4) {
                return shards;
            }
            long count = Math.min(
                    2 * (shards[shortest] / chunks[shortest]), Math.ceilDiv(extent(shape[shortest]), chunks[shortest]));
            long[] larger = shards.clone();
            larger[shortest] = count * chunks[shortest];
            if (weight(larger, type) > (double) bytes) {
                return shards;
            }
            shards = larger;
        }
    }

    /// Chunks that divide every shard of a grid, of at most `bytes` where the edges have factors for that.
    static long[] chunksIn(Grid shards, DataType type, long bytes) {
        long[] chunks = new long[shards.rank()];
        for (int axis = 0; axis < chunks.length; axis++) {
            BigInteger common = BigInteger.ZERO;
            for (long edge : shards.edges(axis)) {
                common = common.gcd(BigInteger.valueOf(edge));
            }
            chunks[axis] = common.longValue();
        }
        while (weight(chunks, type) > (double) bytes) {
            int longest = -1;
            for (int axis = 0; axis < chunks.length; axis++) {
                // An edge is not cut down to single elements merely because it is a prime.
                if (smallestFactor(chunks[axis]) > 1 && (longest < 0 || chunks[axis] > chunks[longest])) {
                    longest = axis;
                }
            }
            if (longest < 0) {
                break;
            }
            chunks[longest] /= smallestFactor(chunks[longest]);
        }
        return chunks;
    }

    private static long smallestFactor(long edge) {
        for (long factor = 2;
                factor <= Math.min(LARGEST_FACTOR_TRIED, Math.max(edge / factor, Math.min(edge, 2)));
                factor++) {
            if (edge % factor == 0) {
                return factor;
            }
        }
        return 1;
    }

    private static long extent(long declared) {
        return declared == 0 ? EMPTY_EXTENT : declared;
    }

    private static double weight(long[] shape, DataType type) {
        return Shapes.roughSize(shape) * (type.isVariableLength() ? VARIABLE_ITEM_BYTES : type.itemSize());
    }
}
