package io.zarrjet.engine;

import io.zarrjet.codec.chain.ChunkCodecs;
import io.zarrjet.format.ArrayMetadata;
import io.zarrjet.format.Node;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Tally;
import org.jspecify.annotations.Nullable;

/// What lasts between the calls on one array: its node, its settings, its counters and its bound codecs.
public final class Engine {
    private final Node node;
    private final Settings settings;
    private final Tally tally;
    private volatile @Nullable StoredArray bound;

    public record Settings(
            long budget,
            boolean writesEmpty,
            boolean appends,
            boolean failsOnMissing,
            @Nullable DecodedCache cache) {}

    public Engine(Node node, Settings settings, Tally tally) {
        this.node = node;
        this.settings = settings;
        this.tally = tally;
    }

    public Node node() {
        return node;
    }

    public Tally tally() {
        return tally;
    }

    /// The array under the latest metadata that the node knows.
    ///
    /// @throws ZarrException if its codecs are malformed or missing
    public StoredArray array() {
        ArrayMetadata metadata = node.array();
        StoredArray array = bound;
        if (array == null || !array.isBoundTo(metadata)) {
            array = new StoredArray(node, metadata, settings, tally);
            bound = array;
        }
        return array;
    }

    /// The shape of the inner chunks, or null if the array is not sharded. It loads no codec.
    public long @Nullable [] innerShape() {
        ArrayMetadata metadata = node.array();
        try {
            return ChunkCodecs.innerShape(metadata.codecs(), metadata.shape().length);
        } catch (ZarrException e) {
            throw e.at(StoredArray.locateMetadata(node, metadata));
        }
    }
}
