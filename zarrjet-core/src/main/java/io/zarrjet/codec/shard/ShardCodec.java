package io.zarrjet.codec.shard;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.MissingChunkException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// `sharding_indexed`: inner chunks in one value, with an index. A nested shard is just the inner codec.
public final class ShardCodec implements ChunkCodec {
    private final ChunkLayout layout;
    private final ChunkCodec inner;
    private final IndexFormat index;
    private final Grid grid;
    private final long[] counts;

    public ShardCodec(ChunkLayout layout, ChunkCodec inner, IndexFormat index) {
        this.layout = layout;
        this.inner = inner;
        this.index = index;
        this.grid = Grid.regular(inner.layout().shape());
        this.counts = Arrays.copyOf(index.codec().layout().shape(), layout.shape().length);
    }

    @Override
    public long decodingBytes(Work work) {
        return inner.decodingBytes(work);
    }

    @Override
    public ChunkLayout layout() {
        return layout;
    }

    @Override
    public ChunkCodec inner() {
        return inner;
    }

    public IndexFormat index() {
        return index;
    }

    @Override
    public Grid grid() {
        return grid;
    }

    public long innerCount() {
        return Shapes.size(counts);
    }

    @Override
    public int numberOf(long[] cell) {
        return (int) Shapes.ravel(cell, counts);
    }

    int[] numbersOf(Piece.Split split) {
        return split.numbersIn(counts);
    }

    @Override
    public long[] cellOf(int number) {
        return Shapes.unravel(number, counts);
    }

    @Override
    public void decode(ByteSource in, Piece piece, Work work) {
        new ShardRead(this, index.read(in, work), piece, work, null).run(in, null);
    }

    @Override
    public void forEachInner(ByteSource in, Piece piece, Work work, IntPredicate wanted, InnerVisitor visitor) {
        new ShardRead(this, index.read(in, work), piece, work, wanted).run(in, visitor);
    }

    /// The bytes to ask for first once the index is known.
    public ByteRange firstRead(Piece piece, ShardIndex known, Work work) {
        return new ShardRead(this, known, piece, work, null).firstRange();
    }

    /// Whether to ask for the whole shard at once: every inner chunk within `bounds` is wanted, and memory allows
    /// it.
    public boolean isReadWhole(Piece piece, long[] bounds, Work work) {
        if (work.isRemote() && layout.type().isVariableLength() && work.limit().refusesChunks()) {
            return false;
        }
        boolean fits = !work.isRemote()
                || Shapes.byteSize(bounds, layout.type().itemSize())
                        <= work.settings().budget();
        return fits
                && piece.split(grid).size()
                        == grid.cover(Region.ofShape(bounds)).size();
    }

    /// The most requests that the wanted inner chunks take once the index is known, if they lie in C order.
    public long countRanges(Piece.Split wanted, Work work) {
        long perRange = Math.max(1, ShardRead.maxRange(work) / inner.layout().byteSize());
        long ranges = 0;
        long inRange = 0;
        for (long i = 0, previous = -2; i < wanted.size(); i++) {
            int number = numberOf(wanted.cell(i));
            inRange = number == previous + 1 && inRange < perRange ? inRange + 1 : 1;
            ranges += inRange == 1 ? 1 : 0;
            previous = number;
        }
        return ranges;
    }

    @Override
    public boolean encode(@Nullable ByteSource old, Piece piece, long[] bounds, Sink out, Work work) {
        ShardBuilder builder = new ShardBuilder(this, out, work);
        ByteSource base = old == null || piece.covers(bounds) ? null : old;
        builder.merge(changes(piece, bounds), base == null ? null : new StoredShard(base, index.read(base, work)));
        return builder.finish();
    }

    /// What writing a piece does to the inner chunks.
    public InnerChanges changes(Piece piece, long[] bounds) {
        return new PieceChanges(this, piece.split(grid), bounds);
    }

    /// Names the inner chunk in an error that came from decoding it.
    public ZarrException within(int number, ZarrException e) {
        String place = "inner chunk " + Arrays.toString(cellOf(number)) + ": ";
        if (e instanceof MissingChunkException) {
            return new MissingChunkException(place + e.problem());
        }
        return e instanceof CorruptDataException && e.location() == null
                ? new CorruptDataException(place + e.problem(), e)
                : e;
    }

    @Override
    public long maxEncodedSize() {
        long each = inner.maxEncodedSize();
        return each > (1L << 61) / innerCount() ? Long.MAX_VALUE : each * innerCount() + index.size();
    }
}
