package io.zarrjet;

import io.zarrjet.engine.ReadCost;

/// What reading a selection takes, if every chunk is stored and nothing is cached. Immutable.
public final class ReadPlan {
    private final ReadCost cost;
    private final long wantedBytes;

    ReadPlan(ReadCost cost, long wantedBytes) {
        this.cost = cost;
        this.wantedBytes = wantedBytes;
    }

    /// The stored values that are opened: shards, or chunks where there are none.
    public long shards() {
        return cost.values;
    }

    /// The chunks or inner chunks that are decoded.
    public long chunks() {
        return cost.leaves;
    }

    /// The requests to the store. There can be fewer where ranges that lie near each other are merged, and more
    /// where a shard's inner chunks are not in C order.
    public long requests() {
        return cost.requests;
    }

    /// The decoded size of the [#chunks], or for uncompressed ones, of the ranges that are read.
    public long decodedBytes() {
        return cost.decodedBytes;
    }

    /// The size of the result.
    public long wantedBytes() {
        return wantedBytes;
    }

    @Override
    public String toString() {
        return "ReadPlan[shards=" + shards() + ", chunks=" + chunks() + ", requests=" + requests() + ", decodedBytes="
                + decodedBytes() + ", wantedBytes=" + wantedBytes + "]";
    }
}
