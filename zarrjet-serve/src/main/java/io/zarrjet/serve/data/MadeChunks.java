package io.zarrjet.serve.data;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrOptions;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Condition;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Store;
import io.zarrjet.store.Upload;
import io.zarrjet.store.buffer.Spool;
import io.zarrjet.store.buffer.SpooledUpload;
import java.util.function.Supplier;

/// Uncompressed chunks that are read from a source when they are asked for. Every client can read them, and the
/// source decodes straight into the memory that is sent.
final class MadeChunks implements ServedChunks {
    private final ArraySource source;
    private final ArrayMetadata served;
    private final ChunkBudget budget;
    private final Region bounds;
    private final long[] chunkShape;
    private final int chunkBytes;
    private final SourceRead read;

    MadeChunks(ArraySource source, ArrayMetadata served, ChunkBudget budget) {
        this.source = source;
        this.served = served;
        this.budget = budget;
        bounds = Region.ofShape(served.shape());
        chunkShape = served.grid().largestChunk();
        chunkBytes = Math.toIntExact(MadeChunkShape.weight(chunkShape, served.type()));
        read = new SourceRead(source, null, new MutableCounters());
    }

    @Override
    public ServedValue open(long[] cell, ByteRange hint) {
        Region region = served.grid().region(cell).intersect(bounds);
        if (served.type().isVariableLength()) {
            return budget.make(ChunkBudget.TEXT_BYTES, () -> inTurn(() -> text(region)));
        }
        boolean whole = region.size() * served.type().itemSize() == chunkBytes;
        // A chunk at the edge passes through a second buffer.
        return budget.make(whole ? chunkBytes : 2 * chunkBytes, () -> inTurn(() -> numbers(region, whole)));
    }

    private ServedValue inTurn(Supplier<ServedValue> pull) {
        if (!source.isSequential()) {
            return pull.get();
        }
        // The viewer takes the same lock.
        synchronized (source) {
            return pull.get();
        }
    }

    private ServedValue numbers(Region region, boolean whole) {
        Scratch memory = Scratch.take(chunkBytes);
        try {
            View chunk = View.over(served.type(), memory.segment(), chunkShape);
            if (!whole) {
                chunk.copyFrom(served.fill().broadcastTo(chunkShape));
            }
            read.readInto(region, chunk.box(Region.ofShape(region.shape())));
            return ServedValue.of(ByteSource.of(memory.segment()), ServedValue.BINARY, memory::close);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /// Items of any length have an encoding, so the engine writes them, as an array of one chunk.
    private ServedValue text(Region region) {
        Spool encoded = new Spool();
        try (Store store = new ChunkCatcher(encoded)) {
            Zarr.newArray(served.type(), region.shape())
                    .chunks(chunkShape)
                    .compressor(Compressor.none())
                    .options(
                            ZarrOptions.readWrite().withWriteEmptyChunks(true).withMemoryBudget(ChunkBudget.TEXT_BYTES))
                    .fillValue(served.fill())
                    .create(store)
                    .write(source.select(region));
            return ServedValue.of(encoded, ServedValue.BINARY, encoded::close);
        } catch (RuntimeException | Error e) {
            encoded.close();
            throw e;
        }
    }

    /// Keeps an array's metadata in memory, and its only chunk in a spool.
    private static final class ChunkCatcher extends ForwardingStore {
        private final Spool chunk;

        ChunkCatcher(Spool chunk) {
            super(Store.memory());
            this.chunk = chunk;
        }

        @Override
        public Upload upload(String key) {
            return new SpooledUpload(this, key);
        }

        @Override
        public boolean put(String key, ByteSource value, Condition condition) {
            if (!key.equals("c") && !key.startsWith("c/")) {
                return super.put(key, value, condition);
            }
            chunk.write(0, value);
            return true;
        }
    }
}
