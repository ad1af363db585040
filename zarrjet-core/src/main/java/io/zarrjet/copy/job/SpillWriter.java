package io.zarrjet.copy.job;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.chain.ChunkCodec;
import io.zarrjet.codec.chain.ChunkCodecs;
import io.zarrjet.codec.chain.Sink;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Upload;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.zip.CRC32C;

/// Appends pieces to a [SpillFile], gathering small ones into one write.
final class SpillWriter {
    private final Upload file;
    private final MemorySegment slab;
    private long written;
    private long gathered;

    /// @param slab room for at least one element of fixed size
    SpillWriter(Upload file, long start, MemorySegment slab) {
        this.file = file;
        this.written = start;
        this.slab = slab;
    }

    long size() {
        return written + gathered;
    }

    /// Returns the checksum of the piece's bytes.
    long add(View piece, View fill, Work work) {
        CRC32C checksum = new CRC32C();
        DataType type = piece.dataType();
        if (type.isVariableLength()) {
            try (Sink encoded = Sink.holding(0, work)) {
                itemsCodec(piece, fill).encode(null, Box.whole(piece), piece.extents(), encoded, work);
                MemorySegment bytes = encoded.joined();
                checksum.update(bytes.asByteBuffer());
                file.write(written, bytes);
                written += bytes.byteSize();
            }
            return checksum.getValue();
        }
        long[] tileShape = Shapes.slab(piece.extents(), slab.byteSize() / type.itemSize());
        for (Region tile : Region.ofShape(piece.extents()).tiles(tileShape)) {
            long length = tile.size() * type.itemSize();
            if (gathered + length > slab.byteSize()) {
                flush();
            }
            MemorySegment run = slab.asSlice(gathered, length);
            Copy.between(piece.box(tile), View.over(type, run, tile.shape()));
            checksum.update(run.asByteBuffer());
            gathered += length;
        }
        return checksum.getValue();
    }

    void flush() {
        if (gathered > 0) {
            file.write(written, slab.asSlice(0, gathered));
            written += gathered;
            gathered = 0;
        }
    }

    static ChunkCodec itemsCodec(View piece, View fill) {
        CodecSpec codec = CodecSpec.of(piece.dataType().equals(DataType.STRING) ? "vlen-utf8" : "vlen-bytes");
        return new ChunkCodecs(List.of(codec), piece.dataType(), Grid.regular(piece.extents()), fill, 3).largest();
    }
}
