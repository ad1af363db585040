package io.zarrjet.copy.spill;

import io.zarrjet.copy.plan.Stage;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Transfers;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.Upload;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.zip.CRC32C;

/// One block of a [Spill].
///
/// In version 1 of the copy's state, it starts with three little-endian longs for each piece, in C order: its
/// offset, its length and its CRC-32C. A piece is its elements in C order, or strings as Zarr encodes them. One
/// that is all fill has the length 0.
final class SpillFile {
    private static final int ENTRY = Stage.SPILL_ENTRY_BYTES;
    private static final long MAX_ITEMS_SLAB = 8L << 20;

    private SpillFile() {}

    static void write(Store store, String key, Stage stage, Region block, View values, Work work) {
        Grid.Cells pieces = Objects.requireNonNull(stage.to()).cover(block);
        View fill = stage.transfer().to().metadata().fill();
        try (Upload file = store.upload(key);
                Scratch index = work.scratch(pieces.size() * ENTRY);
                Scratch slab =
                        work.scratch(stage.transfer().type().isVariableLength() ? Transfers.STAGE : stage.writing())) {
            SpillWriter out = new SpillWriter(file, index.segment().byteSize(), slab.segment());
            for (long number = 0; number < pieces.size(); number++) {
                work.control().check();
                View piece = values.box(pieces.clipped(number).relativeTo(block));
                long start = out.size();
                long checksum = Fill.isAll(fill, piece) ? 0 : out.add(piece, work);
                index.segment().set(Layouts.LONG, number * ENTRY, start);
                index.segment().set(Layouts.LONG, number * ENTRY + 8, out.size() - start);
                index.segment().set(Layouts.LONG, number * ENTRY + 16, checksum ^ check(start, out.size() - start));
            }
            out.flush();
            file.write(0, index.segment());
            file.commit(out.size(), Condition.ALWAYS);
            work.counters().countWrite(out.size());
        }
    }

    /// Mixed into the checksum, so that an entry of zeros does not pass for an empty piece.
    private static long check(long offset, long length) {
        return (offset * 31 + length + 1) << 32;
    }

    /// Reads the piece with a number, or returns false if there is no such file.
    static boolean read(Store store, String key, long number, View piece, Stage stage, Work work) {
        View fill = stage.transfer().to().metadata().fill();
        long entry = number * ENTRY;
        work.counters().countRequest();
        try (Snapshot file = store.open(key, new ByteRange(entry, ENTRY))) {
            if (file == null) {
                return false;
            }
            if (file.size() < entry + ENTRY) {
                throw damaged();
            }
            MemorySegment fields =
                    MemorySegment.ofArray(file.slice(entry, ENTRY).toByteArray());
            long offset = fields.get(Layouts.LONG, 0);
            long length = fields.get(Layouts.LONG, 8);
            long checksum = fields.get(Layouts.LONG, 16) ^ check(offset, length);
            boolean fits = length == 0 || piece.dataType().isVariableLength() || length == piece.byteSize();
            if (checksum >>> 32 != 0 || (offset | length) < 0 || length > file.size() - offset || !fits) {
                throw damaged();
            }
            if (length == 0) {
                Fill.with(fill, piece);
            } else if (checksum != readPiece(file.slice(offset, length), piece, stage.reading(), work)) {
                throw damaged();
            }
            return true;
        }
    }

    /// Returns the checksum.
    private static long readPiece(ByteSource bytes, View piece, long slabBytes, Work work) {
        CRC32C checksum = new CRC32C();
        DataType type = piece.dataType();
        work.counters().countRead(bytes.size());
        long most = type.isVariableLength() ? Math.min(slabBytes / 2, MAX_ITEMS_SLAB) : slabBytes;
        try (Scratch slab = work.scratch(Math.min(most, bytes.size()))) {
            if (type.isVariableLength()) {
                return new SpilledItems(bytes, slab.segment(), work).readInto(piece);
            }
            long at = 0;
            for (Region tile :
                    Region.ofShape(piece.extents()).tiles(Shapes.slab(piece.extents(), slabBytes / type.itemSize()))) {
                MemorySegment run = slab.segment().asSlice(0, tile.size() * type.itemSize());
                work.counters().countRequest();
                bytes.read(at, run);
                checksum.update(run.asByteBuffer());
                Copy.between(View.over(type, run, tile.shape()), piece.box(tile));
                at += run.byteSize();
            }
        }
        return checksum.getValue();
    }

    static CorruptDataException damaged() {
        return new CorruptDataException("this temporary file is damaged or gone; resume the copy to make it anew");
    }
}
