package io.zarrjet.engine.walk;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.engine.DecodedCache;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.engine.read.ArrayRead;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// One stored value. If it is replaced meanwhile, the walk goes on with the blocks that are still to come.
final class ValueWalk {
    private final StoredBlocks blocks;
    private final StoredArray array;
    private final Work work;
    private final long[] cell;
    private final BlockSink sink;
    private final ChunkCodec codec;
    private final Piece piece;
    private final long[] origin;
    private final @Nullable DecodedCache cache;
    private final long epoch;
    private final BitSet done = new BitSet();
    private final Set<Region> doneParts = ConcurrentHashMap.newKeySet();
    private final @Nullable ValueAudit report;
    private final @Nullable ChunkChoice choice;

    ValueWalk(
            StoredBlocks blocks,
            long[] cell,
            BlockSink sink,
            @Nullable ValueAudit report,
            @Nullable ChunkChoice choice) {
        this.choice = choice;
        this.blocks = blocks;
        this.report = report;
        this.cell = cell;
        this.sink = sink;
        array = blocks.array();
        work = blocks.work();
        codec = array.codec(cell);
        piece = blocks.wantedIn(array.grid().region(cell), array.grid());
        origin = array.grid().region(cell).start();
        cache = report == null && choice == null ? array.settings().cache() : null;
        epoch = cache == null ? 0 : DecodedCache.versionOf(array, cell);
    }

    void run(ArrayRead read) {
        if (cache != null && serveFrom(cache)) {
            return;
        }
        boolean inPart = choice != null && array.isSharded() && passOver(choice);
        if (inPart && done.cardinality() == piece.split(codec.grid()).size()) {
            return;
        }
        try {
            // Without a piece, the first request is for the shard's index and not for all that is selected.
            if (!read.open(cell, inPart ? null : piece, stored -> descend(stored, read))) {
                if (choice != null) {
                    choice.opened(cell, null);
                }
                absentValue();
            }
        } catch (ZarrException e) {
            if (report == null) {
                throw e;
            }
            report.failed(e);
        }
        if (report != null) {
            report.finish();
        }
    }

    /// Reports the inner chunks that are not to be read, and returns whether there are any.
    private boolean passOver(ChunkChoice chosen) {
        IntPredicate wanted = chosen.innerChunks(cell);
        Piece.Split selected = piece.split(codec.grid());
        for (long i = 0; i < selected.size(); i++) {
            int number = codec.numberOf(selected.cell(i));
            if (!wanted.test(number)) {
                sink.accept(blocks.regionOf(chunk(number)), chosen.standIn(), true);
                finished(number);
            }
        }
        return !done.isEmpty();
    }

    private void descend(StoredChunk stored, ArrayRead read) {
        if (choice != null) {
            choice.opened(cell, stored);
        }
        if (report == null) {
            codec.forEachInner(stored, piece, work, this::isPending, this::visit);
            return;
        }
        report.begin(stored);
        codec.forEachInner(stored, piece, work, n -> isPending(n) && report.isIndexed(n), (number, bytes) -> {
            try {
                visit(number, bytes);
                report.passed(bytes != null);
            } catch (ZarrException e) {
                report.failed(number, e);
            }
        });
        report.checkUnchanged(stored, read);
    }

    private void absentValue() {
        if (work.settings().failsOnMissing()) {
            throw ChunkLayout.missing().at(array.locate(cell));
        } else if (done.isEmpty() && doneParts.isEmpty()) {
            sink.accept(blocks.region(cell), blocks.fill(), true);
        } else {
            Piece.Split wanted = piece.split(codec.grid());
            LongStream.range(0, wanted.size())
                    .mapToInt(i -> codec.numberOf(wanted.cell(i)))
                    .filter(this::isPending)
                    .forEach(number -> visit(number, null));
        }
    }

    /// Returns whether the cache held all that is wanted.
    private boolean serveFrom(DecodedCache chunks) {
        Piece.Split wanted = piece.split(codec.grid());
        work.forEach(wanted.size(), blocks.jobBytes(), i -> {
            int number = codec.numberOf(wanted.cell(i));
            Region chunk = chunk(number);
            View kept = chunks.find(array, chunk, epoch);
            if (kept != null) {
                blocks.deliver(chunk, place -> place.receive(kept, new long[cell.length]), sink);
                finished(number);
            }
        });
        return done.cardinality() == wanted.size();
    }

    private Region chunk(int number) {
        return codec.grid().region(codec.cellOf(number)).shifted(origin).intersect(Region.ofShape(array.shape()));
    }

    private synchronized boolean isPending(int number) {
        return !done.get(number);
    }

    private synchronized void finished(int number) {
        done.set(number);
    }

    private void visit(int number, @Nullable ByteSource bytes) {
        work.control().check();
        if (bytes == null && work.settings().failsOnMissing()) {
            throw ChunkLayout.missing();
        }
        Region chunk = chunk(number);
        long[] part = blocks.partShape(codec);
        if (Arrays.equals(part, codec.inner().layout().shape()) || (bytes == null && doneParts.isEmpty())) {
            visitWhole(chunk, bytes);
        } else {
            Grid parts = Grid.regular(part);
            Piece.Split wanted = blocks.wantedIn(chunk, array.chunkGrid()).split(parts);
            work.forEach(wanted.size(), blocks.jobBytes(), i -> {
                Region each =
                        parts.region(wanted.cell(i)).shifted(chunk.start()).intersect(chunk);
                if (!doneParts.contains(each)) {
                    decode(each, bytes);
                    doneParts.add(each);
                }
            });
        }
        finished(number);
    }

    private void visitWhole(Region chunk, @Nullable ByteSource bytes) {
        if (cache == null || bytes == null) {
            decode(chunk, bytes);
            return;
        }
        DecodedCache chunks = cache;
        blocks.deliver(
                chunk,
                place -> {
                    View whole = blocks.decodeWhole(chunk, codec.inner(), bytes);
                    chunks.keep(array, chunk, epoch, whole);
                    place.receive(whole, new long[cell.length]);
                },
                sink);
    }

    private void decode(Region inArray, @Nullable ByteSource bytes) {
        if (bytes == null) {
            sink.accept(blocks.regionOf(inArray), blocks.fill(), true);
        } else {
            blocks.decode(inArray, codec.inner(), bytes, sink);
        }
    }
}
