package io.zarrjet.kerchunk;

import io.zarrjet.ZarrArray;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.format.metadata.ChunkKeys;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.reference.PortableCodec;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.ReferencedSource;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The chunks of one array of a file, as other programs can read them.
///
/// Zarr needs every chunk whole, where files store the last one short, or end in the middle of one. Uncompressed
/// slabs can be cut anew, into slabs that divide the array.
final class FileChunks {
    private static final ChunkKeys KEYS = new ChunkKeys(true, '/', true);

    /// Slabs are made larger rather than smaller than this.
    private static final long MIN_SLAB_BYTES = 64 << 10;

    final List<CodecSpec> codecs = new ArrayList<>();

    private final ZarrArray array;
    private final long[] shape;
    private final long[] chunkShape;
    private @Nullable PortableCodec codec;

    /// The axis along which the chunks can be cut, or -1.
    private final int slabAxis;

    /// @throws UnsupportedFeatureException with a noun for what references cannot express
    FileChunks(ArraySource values) {
        ZarrArray referenced = values instanceof ReferencedSource source ? source.referenced() : null;
        if (referenced == null) {
            throw new UnsupportedFeatureException("elements that are not stored as they are read");
        }
        array = referenced;
        shape = array.shape();
        chunkShape = array.chunkShape();
        for (CodecSpec spec : array.codecs()) {
            if (!spec.name().startsWith("zarrjet.")) {
                codecs.add(spec);
            } else if (Codecs.create(spec, DataType.UINT8, 3) instanceof PortableCodec own) {
                codec = own;
                codecs.addAll(own.portable());
            } else {
                throw new UnsupportedFeatureException("the codec " + spec.name());
            }
        }
        int first = IntStream.range(0, shape.length)
                .filter(axis -> chunkShape[axis] > 1)
                .findFirst()
                .orElse(-1);
        boolean slabs = first >= 0
                && array.codecs().size() == 1
                && Arrays.equals(chunkShape, first + 1, shape.length, shape, first + 1, shape.length);
        slabAxis = slabs ? first : -1;
    }

    static long gcd(long one, long other) {
        return BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).longValue();
    }

    /// The best shape that [#fits].
    ///
    /// @param axis that along which files are joined, or -1
    /// @param unit what the extent on that axis should divide
    long[] chunkShape(int axis, long unit) {
        if (slabAxis < 0 || (axis != slabAxis && cells().noneMatch(this::isShort))) {
            return chunkShape;
        }
        long whole = Math.max(1, axis == slabAxis ? unit : shape[slabAxis]);
        long own = chunkShape[slabAxis];
        return Shapes.withExtent(
                chunkShape, slabAxis, whole % own != 0 && isOneRun() ? divisorNear(own, whole) : gcd(own, whole));
    }

    private long divisorNear(long wanted, long whole) {
        long[] divisors = LongStream.rangeClosed(1, (long) Math.sqrt((double) whole))
                .filter(small -> whole % small == 0)
                .flatMap(small -> LongStream.of(small, whole / small))
                .sorted()
                .toArray();
        long best = 1;
        for (long divisor : divisors) {
            best = divisor <= wanted || best * rowBytes() < MIN_SLAB_BYTES ? divisor : best;
        }
        return best;
    }

    private long rowBytes() {
        return Shapes.byteSize(chunkShape, array.dataType().itemSize()) / chunkShape[slabAxis];
    }

    /// Whether [#forEach] can give chunks of a shape.
    boolean fits(long[] wanted) {
        return Arrays.equals(wanted, chunkShape)
                || (slabAxis >= 0
                        && Arrays.equals(wanted, Shapes.withExtent(chunkShape, slabAxis, wanted[slabAxis]))
                        && (chunkShape[slabAxis] % wanted[slabAxis] == 0 || isOneRun()));
    }

    /// Whether all slabs are stored, each right behind the one before it.
    private boolean isOneRun() {
        return cells().count() == array.chunks().count() && cells().allMatch(this::followsItsNeighbour);
    }

    private boolean followsItsNeighbour(long[] cell) {
        if (cell[slabAxis] == 0) {
            return true;
        }
        Reference.InFile before = find(Shapes.withExtent(cell, slabAxis, cell[slabAxis] - 1));
        Reference.InFile own = find(cell);
        return before != null
                && own != null
                && before.file().equals(own.file())
                && before.offset() + before.length() == own.offset();
    }

    private boolean isShort(long[] cell) {
        Reference.InFile range = find(cell);
        return range != null && range.padding() > 0;
    }

    /// A listing of references holds nothing that needs closing.
    private Stream<long[]> cells() {
        return array.store()
                .list("", true)
                .map(entry -> KEYS.cell(entry.key(), shape.length))
                .filter(Objects::nonNull)
                .filter(cell -> IntStream.range(0, cell.length).allMatch(i -> cell[i] * chunkShape[i] < shape[i]));
    }

    private Reference.@Nullable InFile find(long[] cell) {
        return Objects.requireNonNull(array.store().placements()).find(KEYS.key(cell)) instanceof Reference.InFile range
                ? range
                : null;
    }

    /// Gives each stored chunk's cell and range. The range is null if others could not read it as it is.
    ///
    /// @param wanted a shape that [#fits]
    void forEach(long[] wanted, BiConsumer<long[], Reference.@Nullable InFile> receiver) {
        boolean asStored = Arrays.equals(wanted, chunkShape);
        cells().forEach(cell -> {
            Reference.InFile range = find(cell);
            if (!asStored) {
                cut(cell, range, wanted[slabAxis], receiver);
                return;
            }
            boolean portable = range != null && range.padding() == 0 && (codec == null || codec.isPortable(range));
            receiver.accept(cell, portable ? range : null);
        });
    }

    /// Gives the new slabs that start in an old one.
    private void cut(
            long[] cell,
            Reference.@Nullable InFile range,
            long extent,
            BiConsumer<long[], Reference.@Nullable InFile> receiver) {
        long start = cell[slabAxis] * chunkShape[slabAxis];
        long end = Math.min(start + chunkShape[slabAxis], shape[slabAxis]);
        long row = rowBytes();
        for (long slab = Math.ceilDiv(start, extent); slab * extent < end; slab++) {
            receiver.accept(
                    Shapes.withExtent(cell, slabAxis, slab),
                    range == null || (slab + 1) * extent > shape[slabAxis]
                            ? null
                            : new Reference.InFile(
                                    range.file(), range.offset() + (slab * extent - start) * row, extent * row));
        }
    }
}
