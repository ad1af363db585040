package io.zarrjet.hdf5;

import io.zarrjet.ZarrArray;
import io.zarrjet.hdf5.filter.Hdf5Filter;
import io.zarrjet.hdf5.index.DataLayout;
import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.Dataspace;
import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.hdf5.structure.GlobalHeap;
import io.zarrjet.hdf5.structure.MessageType;
import io.zarrjet.hdf5.structure.ObjectHeader;
import io.zarrjet.hdf5.type.ElementConversion;
import io.zarrjet.hdf5.type.Hdf5Type;
import io.zarrjet.hdf5.type.TypeMessage;
import io.zarrjet.hdf5.virtual.VirtualElements;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.reference.ReferencedSource;
import io.zarrjet.store.StoreTraits;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An HDF5 dataset in any layout. Safe to read from many threads.
///
/// Numbers go from the engine straight to the caller. Other elements come from it as raw bytes, and are converted.
/// This is no [io.zarrjet.ZarrArray] itself, so that nothing made like it inherits codecs that only we can read.
public final class Hdf5Dataset implements ArraySource, ReferencedSource {
    private static final long TILE_BYTES = 4 << 20;
    private static final int SAMPLED_TEXTS = 4096;

    /// What walks and copies take a text to weigh.
    private static final int SHORT_TEXT_BYTES = 128;

    private final AddressSpace space;
    private final String location;
    private final long[] shape;
    private final List<Hdf5Filter> filters;
    private final ElementConversion conversion;
    private final NdArray fill;
    private final boolean declaresFill;
    private final StoredElements stored;
    private final @Nullable VirtualElements virtual;
    private volatile long textLength = -1;

    Hdf5Dataset(Hdf5Object object, ObjectHeader header) {
        space = header.space();
        location = object.location();
        if (header.has(MessageType.EXTERNAL_FILES)) {
            throw AddressSpace.unsupported("data in external raw files");
        }
        Hdf5Type type = TypeMessage.parse(header.require(MessageType.DATATYPE));
        Dataspace dataspace = object.dataspace();
        DataLayout layout = DataLayout.parse(header.require(MessageType.LAYOUT));
        FieldReader pipeline = header.find(MessageType.FILTERS);
        shape = dataspace.shape();
        filters = pipeline == null ? List.of() : Hdf5Filter.parse(pipeline);

        ElementConversion provisional = new ElementConversion(type, 0);
        byte[] declared = declaredFill(header);
        declaresFill = declared.length > 0;
        MemorySegment storedFill = MemorySegment.ofArray(declared.length > 0 ? declared : new byte[type.size()]);
        boolean blank = declared.length == 0 && object.linkedFiles().blanks();
        boolean direct = isDirect(provisional);
        if (blank && !direct && isFloat(provisional.type())) {
            // That is a NaN in any format.
            storedFill.fill((byte) -1);
        }
        NdArray engineFill =
                direct ? converted(provisional, storedFill, blank) : NdArray.wrap(provisional.stored(), storedFill);
        stored = new StoredElements(
                object, layout, dataspace, new StoredElements.Encoding(engineFill, provisional.isByteSwap(), filters));
        conversion = provisional.hasTextInRecord()
                ? new ElementConversion(type, longestText(provisional, storedFill))
                : provisional;
        fill = converted(conversion, storedFill, blank && direct);
        Shapes.byteSize(shape, fill.dataType().itemSize());
        virtual = layout instanceof DataLayout.Virtual(FieldReader heapId)
                ? new VirtualElements(space, heapId, shape, fill, object::virtualSource)
                : null;
    }

    /// Empty if the dataset names none.
    private static byte[] declaredFill(ObjectHeader header) {
        FieldReader message = header.find(MessageType.FILL_VALUE);
        if (message != null) {
            boolean defined = message.u8() < 3 ? message.skip(2).u8() != 0 : (message.u8() & 0x20) != 0;
            message = defined ? message : null;
        }
        message = message != null ? message : header.find(MessageType.OLD_FILL_VALUE);
        return message == null ? new byte[0] : message.bytes(Math.max(0, (int) message.u32()));
    }

    /// Whether the engine's array has the elements' own type. Zarr v3 cannot describe every record.
    private static boolean isDirect(ElementConversion conversion) {
        return conversion.isByteSwap()
                || (conversion.isIdentity() && conversion.type().kind() != DataType.Kind.STRUCT);
    }

    private static boolean isFloat(DataType type) {
        return type.kind() == DataType.Kind.FLOAT || type.kind() == DataType.Kind.COMPLEX;
    }

    private NdArray converted(ElementConversion by, MemorySegment element, boolean blank) {
        DataType type = by.type();
        if (blank && isFloat(type)) {
            return NdArray.scalar(type, type.kind() == DataType.Kind.FLOAT ? Double.NaN : new Complex(Double.NaN, 0));
        }
        NdArray value = NdArray.allocate(type);
        by.convert(element, value, new GlobalHeap(space));
        return value;
    }

    private long longestText(ElementConversion provisional, MemorySegment storedFill) {
        long[] longest = {provisional.longestText(storedFill)};
        stored.dataRegionsIn(Region.ofShape(shape))
                .forEach(region -> readStored(
                        region,
                        provisional.stored(),
                        (_, bytes) -> longest[0] = Math.max(longest[0], provisional.longestText(bytes))));
        return longest[0];
    }

    private void readStored(Region region, DataType raw, BiConsumer<Region, MemorySegment> receiver) {
        for (Region tile : stored.tiles(region, TILE_BYTES)) {
            try (Scratch bytes = Scratch.take(tile.size() * raw.itemSize())) {
                stored.array().readInto(tile, NdArray.wrap(raw, bytes.segment(), tile.shape()));
                receiver.accept(tile, bytes.segment());
            }
        }
    }

    /// Throws if some elements are sure to fail: for a filter that is not supported, or a source that is missing.
    public Hdf5Dataset checkReadable() {
        return AddressSpace.parse(location, () -> {
            if (filters.stream().anyMatch(filter -> !filter.isSupported())
                    && stored.dataRegionsIn(Region.ofShape(shape)).findAny().isPresent()) {
                filters.forEach(Hdf5Filter::checkSupported);
            }
            if (virtual != null) {
                virtual.checkSources();
            }
            return this;
        });
    }

    /// Whether the file names the fill value, and does not leave it at HDF5's default.
    public boolean declaresFill() {
        return declaresFill;
    }

    /// See [ElementConversion#losses].
    public List<String> losses() {
        return conversion.losses();
    }

    /// Whether a part of a chunk costs as much as all of it.
    public boolean isFiltered() {
        return stored.isFiltered();
    }

    @Override
    public @Nullable ZarrArray referenced() {
        return virtual == null && (conversion.isIdentity() || conversion.isByteSwap()) ? stored.array() : null;
    }

    @Override
    public DataType dataType() {
        return conversion.type();
    }

    @Override
    public long[] shape() {
        return shape.clone();
    }

    @Override
    public NdArray fillValue() {
        NdArray copy = NdArray.allocate(dataType());
        copy.copyFrom(fill);
        return copy;
    }

    @Override
    public long @Nullable [] blockShape() {
        if (virtual != null) {
            return AddressSpace.<long @Nullable []>parse(location, virtual::blockShape);
        }
        long length = textLength();
        return length > SHORT_TEXT_BYTES ? Shapes.slab(shape, Math.max(1, TILE_BYTES / length)) : stored.blockShape();
    }

    /// The mean length of the first texts where no chunks bound a read, or else 0. Only the lengths are read.
    private long textLength() {
        long known = textLength;
        if (known < 0) {
            long[] sum = {0};
            long count = 1;
            if (dataType().isVariableLength()
                    && !stored.isChunked()
                    && stored.dataRegionsIn(Region.ofShape(shape)).findAny().isPresent()) {
                Region first = Region.ofShape(Shapes.slab(shape, SAMPLED_TEXTS));
                count = first.size();
                readStored(first, conversion.stored(), (_, bytes) -> sum[0] += conversion.textBytes(bytes));
            }
            known = sum[0] / count;
            textLength = known;
        }
        return known;
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        return virtual != null || failsOnMissing() ? null : stored.dataRegions();
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        Region inside = region.intersect(Region.ofShape(shape));
        if (failsOnMissing()) {
            return inside.isEmpty() ? Stream.empty() : Stream.of(inside);
        }
        return virtual != null ? virtual.dataRegionsIn(inside) : stored.dataRegionsIn(inside);
    }

    /// Then no gap may be passed over, so that the engine comes upon it.
    private boolean failsOnMissing() {
        return space.file().files().arrayOptions().failOnMissingChunks();
    }

    /// Gives a walk the array's budget and counters, and shows it that neighbouring chunks are best pulled
    /// together.
    @Override
    public List<ArraySource> inputSources() {
        return virtual == null ? List.of(stored.array()) : List.of();
    }

    @Override
    public int concurrency() {
        StoreTraits traits = space.file().traits();
        return traits.isRemote() ? traits.concurrency() : 0;
    }

    @Override
    public void readInto(Region region, NdArray out) {
        space.file().files().checkOpen();
        if (region.rank() != shape.length || !Region.ofShape(shape).contains(region)) {
            throw new IndexOutOfBoundsException("[" + region + "] is outside the shape " + Arrays.toString(shape));
        }
        try {
            if (virtual != null) {
                virtual.read(region, out);
            } else if (!region.isEmpty()) {
                read(region, out);
            }
        } catch (ZarrException e) {
            throw e.at(location);
        }
    }

    private void read(Region region, NdArray out) {
        stored.countRead();
        if (conversion.isIdentity() || conversion.isByteSwap()) {
            stored.array().readInto(region, isDirect(conversion) ? out : out.as(conversion.stored()));
            return;
        }
        GlobalHeap heap = new GlobalHeap(space);
        readStored(
                region,
                conversion.stored(),
                (tile, bytes) -> conversion.convert(bytes, out.view(tile.relativeTo(region)), heap));
    }
}
