package io.zarrjet.engine;

import io.zarrjet.codec.chain.ChunkCodec;
import io.zarrjet.codec.chain.ShardCodec;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.Control;
import io.zarrjet.work.Work;

/// Counts what a read would do, from the metadata alone. Every chunk is taken to be stored, and no index to be cached.
public final class ReadCost {
    public long values;
    public long leaves;
    public long requests;
    public long decodedBytes;

    public ReadCost(StoredArray array, Resolved selection) {
        if (Shapes.isEmpty(selection.shape())) {
            return;
        }
        Work work = array.reading(new Control(null), true);
        Piece.Split split = selection
                .bind(array.metadata().fill().broadcastTo(selection.shape()))
                .split(array.grid());
        values = split.size();
        for (long number = 0; number < values; number++) {
            long[] cell = split.cell(number);
            Piece piece = split.piece(number);
            ChunkCodec codec = array.codec(cell);
            requests++;
            if (codec instanceof ShardCodec shard) {
                Piece.Split inner = piece.split(shard.grid());
                leaves += inner.size();
                decodedBytes += inner.size() * shard.inner().layout().byteSize();
                requests += shard.isReadWhole(piece, array.bounds(cell), work) ? 0 : shard.countRanges(inner, work);
            } else {
                leaves++;
                long first = codec.firstRead(piece, work).length();
                decodedBytes += first == 0
                        ? codec.layout().byteSize()
                        : Math.min(first, codec.layout().byteSize());
            }
        }
    }
}
