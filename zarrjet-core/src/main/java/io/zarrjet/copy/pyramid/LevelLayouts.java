package io.zarrjet.copy.pyramid;

import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.plan.NewGrids;
import io.zarrjet.copy.plan.RequestedExtents;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.format.draft.ArrayDraft;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.ChunkGrids;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gives the levels their chunks and shards.
///
/// A task must own whole shards of each level that it writes. So the shards that nobody chose cover the same part of
/// the picture in several levels, and hold fewer chunks in each, down to one.
final class LevelLayouts {
    /// The extents in z and in the plane, the best first. Thinner chunks need fewer planes in memory.
    private static final long[][] VOLUME_CHUNKS = {{32, 128}, {16, 128}, {8, 256}, {4, 256}, {2, 512}, {1, 512}};

    private static final double MIN_SHARD_BYTES = 64 << 20;
    private static final double MAX_SHARD_BYTES = 256 << 20;

    private final NewImage image;
    private final LevelFactors factors;
    private final SourceArray source;
    private final Map<String, @Nullable Object> attributes;
    private final Map<String, @Nullable Object> coarserAttributes;
    private final CopySettings settings;
    private final int zarrFormat;
    private final boolean choosesShards;

    /// @param attributes of the full level
    /// @param coarserAttributes of each other one
    LevelLayouts(
            NewImage image,
            SourceArray source,
            Map<String, @Nullable Object> attributes,
            Map<String, @Nullable Object> coarserAttributes,
            CopySettings given,
            int zarrFormat) {
        this.image = image;
        factors = image.factors();
        this.source = source;
        this.attributes = attributes;
        this.coarserAttributes = coarserAttributes;
        this.zarrFormat = zarrFormat;
        settings = given.with(next -> {
            next.chunks = inImage(given.chunks);
            next.shards = inImage(given.shards);
        });
        choosesShards = zarrFormat == 3
                && (given.shards == null ? settings.chunks == null : given.shards.kind() == RequestedExtents.Kind.AUTO);
    }

    /// Extents for all axes, from those for space alone. Null where they are left to choose.
    private @Nullable RequestedExtents inImage(@Nullable RequestedExtents given) {
        if (given == null || given.kind() != RequestedExtents.Kind.GIVEN) {
            return null;
        }
        List<String> names = image.axes().stream().map(axis -> axis.name()).toList();
        int missing = given.names().isEmpty() ? names.size() - given.extents().size() : 0;
        if (!names.containsAll(given.names()) || (missing != 0 && missing != factors.space())) {
            throw new IllegalArgumentException("the sizes " + given + " are not for the image's axes " + names);
        }
        List<Long> extents = new ArrayList<>(Collections.nCopies(missing, 1L));
        extents.addAll(given.extents());
        return new RequestedExtents(given.kind(), given.names(), extents);
    }

    /// Whether there are shards that may go, if memory is short.
    boolean choosesShards() {
        return choosesShards;
    }

    /// The chunks to try, the best first.
    ///
    /// @param block the source's, or null
    List<long[]> candidates(long @Nullable [] block) {
        long[] shape = factors.shape();
        int rank = shape.length;
        long depth = rank - factors.space() == 3 ? shape[rank - 3] : 1;
        List<long[]> all = new ArrayList<>();
        for (int i = 0; i < VOLUME_CHUNKS.length; i++) {
            if (i + 1 < VOLUME_CHUNKS.length && depth <= VOLUME_CHUNKS[i + 1][0]) {
                continue;
            }
            long[] chunks = new long[rank];
            Arrays.fill(chunks, 1);
            chunks[factors.space()] = VOLUME_CHUNKS[i][0];
            Arrays.fill(chunks, rank - 2, rank, VOLUME_CHUNKS[i][1]);
            all.add(chunks);
            long[] aligned = block == null ? chunks : aligned(chunks, block);
            if (!Arrays.equals(aligned, chunks)) {
                all.add(aligned);
            }
        }
        return settings.chunks == null ? all : all.subList(0, 1);
    }

    /// Chunks of about a shape that divide the source's blocks or hold whole ones.
    private long[] aligned(long[] chunks, long[] block) {
        long[] aligned = chunks.clone();
        for (int axis = factors.space(); axis < aligned.length; axis++) {
            long wanted = chunks[axis];
            if (block[axis] <= wanted) {
                aligned[axis] = wanted - wanted % block[axis];
            } else if (block[axis] < factors.shape()[axis] && block[axis] % wanted != 0) {
                for (long edge = Math.ceilDiv(wanted, 2); edge < 2 * wanted; edge++) {
                    aligned[axis] = block[axis] % edge == 0 ? edge : aligned[axis];
                }
            }
        }
        return aligned;
    }

    /// The metadata of all levels.
    ///
    /// @param chunks for the axes whose chunks were not given
    /// @param sharded false to do without the shards that nobody chose
    List<ArrayMetadata> levels(long[] chunks, boolean sharded, long memory) {
        List<ArrayMetadata> levels = new ArrayList<>();
        long[] first = settings.chunks == null && settings.shards == null
                ? chunks
                : draft(0, chunks).chunkShape();
        int count = factors.count(first);
        int together = lastOfFirstPass(first, count, memory);
        for (int level = 0; level < count; level++) {
            ArrayDraft draft = draft(level, settings.chunks == null ? first : chunks);
            if (choosesShards && sharded) {
                long[] inner = draft.chunkShape();
                long[] shards = shards(first, inner, level, level <= together ? together : Math.max(count - 1, level));
                draft.shards = Arrays.equals(shards, inner) ? null : ChunkGrids.regularDocument(shards);
            }
            levels.add(draft.build(zarrFormat));
        }
        return levels;
    }

    private ArrayDraft draft(int level, long[] chunks) {
        long[] shape = factors.shapeOf(level);
        ArrayDraft draft = new ArrayDraft(source.type(), shape);
        View fill = source.fill();
        draft.fill = fill != null ? fill : draft.fill;
        draft.attributes = level == 0 ? attributes : coarserAttributes;
        draft.dimensionNames =
                new ArrayList<>(image.axes().stream().map(axis -> axis.name()).toList());
        draft.separator = '/';
        draft.codecs.compressors = settings.compressors();
        long[] own = chunks.clone();
        RequestedExtents outer = settings.shards;
        long[] shards = outer == null ? null : outer.apply(shape, draft.dimensionNames, chunks);
        for (int axis = 0; axis < own.length; axis++) {
            // Chunks must divide the shards that were given, unless one of those spans the axis.
            own[axis] = shards != null && shards[axis] != shape[axis]
                    ? divisor(shards[axis], own[axis])
                    : Math.min(own[axis], shape[axis]);
        }
        draft.chunks = ChunkGrids.regularDocument(own);
        new NewGrids(settings, true).resize(draft);
        return draft;
    }

    /// The largest divisor up to a limit, or rather than a tiny one, the least above it.
    private static long divisor(long number, long limit) {
        for (long divisor = Math.min(number, limit); divisor * 4 > limit; divisor--) {
            if (number % divisor == 0) {
                return divisor;
            }
        }
        return number <= 8 * limit ? number : 1;
    }

    /// The level at which a shard of the first ones has shrunk to a chunk. It is late enough that the next level can
    /// stay in memory, and may lie past the last.
    private int lastOfFirstPass(long[] chunks, int count, long memory) {
        int level = 0;
        while (level + 2 < LevelFactors.MAX_LEVELS) {
            boolean kept =
                    level + 1 >= count || bytes(factors.shapeOf(level + 1), level + 1) <= LevelPlanner.kept(memory);
            boolean small = bytes(factors.footprint(chunks, level, 0), 0) < MIN_SHARD_BYTES;
            double next = bytes(factors.footprint(chunks, level + 1, 0), 0);
            if (small ? next > 2 * MAX_SHARD_BYTES : kept || next > LevelPlanner.MAX_TASK_BYTES) {
                break;
            }
            level++;
        }
        return level;
    }

    /// The largest shards that are not too large, and no larger than a chunk of the level `last`.
    private long[] shards(long[] chunks, long[] inner, int level, int last) {
        int coarser = last;
        while (coarser > level && bytes(factors.footprint(chunks, coarser, level), level) > MAX_SHARD_BYTES) {
            coarser--;
        }
        long[] shards = factors.footprint(inner, coarser, level);
        long[] shape = factors.shapeOf(level);
        Arrays.setAll(shards, axis -> Math.min(shards[axis], Math.ceilDiv(shape[axis], inner[axis]) * inner[axis]));
        return shards;
    }

    /// Of the part of a box that lies in a level.
    private double bytes(long[] box, int level) {
        long[] inside = factors.shapeOf(level).clone();
        Arrays.setAll(inside, axis -> Math.min(inside[axis], box[axis]));
        return Shapes.roughSize(inside) * source.type().itemSize();
    }
}
