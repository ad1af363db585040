package io.zarrjet.fuzz;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads a bounded part of whatever a file claims to hold: some nodes, and of each array its first and last
/// elements and the start of its index. Only a [ZarrException] that names its place, and has a cause in our own words,
/// counts as a refusal. Any other failure comes out.
public final class TreeSampler {
    private static final int MAX_NODES = 24;
    private static final int MAX_ELEMENTS = 64;
    private static final int MAX_REGIONS = 16;

    /// A read decodes whole blocks, and a file may rightly have large ones.
    private static final int MAX_BLOCK_BYTES = 1 << 22;

    private static final int MAX_ITEM_BYTES = 1 << 14;

    private final List<ZarrException> refusals = new ArrayList<>();
    private int nodes;
    private int arrays;

    /// @param arrays how many were read without a refusal
    public record Outcome(int arrays, List<ZarrException> refusals) {
        /// Whether something was read, and nothing refused.
        public boolean isWhole() {
            return arrays > 0 && refusals.isEmpty();
        }
    }

    private TreeSampler() {}

    /// @param opener gives null if the file is not of its format
    public static Outcome sample(Supplier<@Nullable SourceTree> opener) {
        TreeSampler sampler = new TreeSampler();
        sampler.attempt(() -> {
            try (SourceTree tree = opener.get()) {
                if (tree != null) {
                    sampler.visit(tree.root());
                    tree.warnings();
                    tree.omissions();
                }
            }
        });
        return new Outcome(sampler.arrays, sampler.refusals);
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (ZarrException refused) {
            if (refused.location() == null) {
                throw new AssertionError("the refusal names no place", refused);
            }
            for (Throwable cause = refused.getCause(); cause != null; cause = cause.getCause()) {
                if (cause instanceof IndexOutOfBoundsException
                        && refused.problem().contains(String.valueOf(cause.getMessage()))) {
                    throw new AssertionError("the refusal only repeats a failed bounds check", cause);
                }
            }
            refusals.add(refused);
        }
    }

    private void visit(@Nullable SourceNode node) {
        if (node != null) {
            JsonWriter.bytes(node.attributes());
        }
        if (node instanceof SourceNode.Array array) {
            read(array);
        } else if (node instanceof SourceNode.Group group) {
            var children = group.children();
            for (String name : children.keySet()) {
                if (++nodes > MAX_NODES) {
                    return;
                }
                attempt(() -> visit(children.get(name)));
            }
        }
    }

    private void read(SourceNode.Array array) {
        ArraySource values = array.values();
        long[] shape = values.shape();
        if (!array.dimensionNames().isEmpty() && array.dimensionNames().size() != shape.length) {
            throw new AssertionError(array.dimensionNames() + " name the axes of " + Arrays.toString(shape));
        }
        long[] block = values.blockShape();
        double blockSize =
                block == null ? 1 : Arrays.stream(block).asDoubleStream().reduce(1, (a, b) -> a * b);
        int itemSize = values.dataType().itemSize();
        if (itemSize > MAX_ITEM_BYTES || blockSize * itemSize > MAX_BLOCK_BYTES) {
            return;
        }
        long[] corner = new long[shape.length];
        long[] far = new long[shape.length];
        long room = MAX_ELEMENTS;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            corner[axis] = Math.min(shape[axis], Math.min(room, 4));
            far[axis] = shape[axis] - corner[axis];
            room /= Math.max(1, corner[axis]);
        }
        try (NdArray out = NdArray.allocate(values.dataType(), corner)) {
            values.readInto(Region.ofShape(corner), out);
            values.readInto(Region.of(far, corner), out);
        }
        values.fillValue();
        try (Stream<Region> regions = values.dataRegionsIn(Region.ofShape(shape))) {
            regions.limit(MAX_REGIONS).forEach(_ -> {});
        }
        arrays++;
    }
}
