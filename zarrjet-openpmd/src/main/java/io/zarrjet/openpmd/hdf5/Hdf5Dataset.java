package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.ObjectHeader;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataSpace;
import io.jhdf.object.message.DataSpaceMessage;
import io.jhdf.object.message.DataTypeMessage;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.FillValueOldMessage;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Dataset;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An HDF5 dataset in any layout.
final class Hdf5Dataset extends Dataset {
    private static final int NULL_SPACE = 2;

    private final NdArray fill;
    private final Layout layout;

    /// Where the elements are.
    interface Layout {
        void read(Region region, NdArray out);

        default long @Nullable [] blockShape() {
            return null;
        }

        default @Nullable List<Region> dataRegions() {
            return null;
        }

        default long nextCut(long index) {
            return index;
        }
    }

    private Hdf5Dataset(String location, long[] shape, NdArray fill, Layout layout) {
        super(location, fill.dataType(), shape);
        this.fill = fill;
        this.layout = layout;
    }

    static Dataset of(Storage storage, ObjectHeader header, String location, boolean blanks) {
        ElementType element =
                ElementType.of(header.getMessageOfType(DataTypeMessage.class).getDataType());
        DataSpace space = header.getMessageOfType(DataSpaceMessage.class).getDataSpace();
        long[] shape = space.getType() == NULL_SPACE ? new long[] {0} : space.getDimensionsAsLong();
        NdArray fill = blanks ? blank(element.type()) : NdArray.allocate(element.type());
        ByteBuffer declared = declaredFill(header);
        if (declared != null && declared.hasRemaining()) {
            element.decode(storage, NdArray.wrap(element.stored(), MemorySegment.ofBuffer(declared)), fill);
        }
        Layout layout = switch (header.getMessageOfType(DataLayoutMessage.class)) {
            case DataLayoutMessage.CompactDataLayoutMessage compact -> {
                MemorySegment bytes = MemorySegment.ofBuffer(compact.getDataBuffer());
                NdArray stored = NdArray.wrap(element.stored(), bytes, shape);
                yield (region, out) -> {
                    storage.file.session().countBlock();
                    element.decode(storage, stored.view(region), out);
                };
            }
            case DataLayoutMessage.ContiguousDataLayoutMessage contiguous ->
                contiguous.getAddress() == Constants.UNDEFINED_ADDRESS
                        ? new Unwritten(fill)
                        : new Run(storage, element, contiguous.getAddress(), shape);
            default -> new Chunks(storage, header, element, space, fill);
        };
        return new Hdf5Dataset(location, shape, fill, layout);
    }

    private static @Nullable ByteBuffer declaredFill(ObjectHeader header) {
        for (FillValueMessage message : header.getMessagesOfType(FillValueMessage.class)) {
            if (message.isFillValueDefined()) {
                return message.getFillValue();
            }
        }
        List<FillValueOldMessage> old = header.getMessagesOfType(FillValueOldMessage.class);
        return old.isEmpty() ? null : old.getFirst().getFillValue();
    }

    @Override
    public NdArray fill() {
        return fill;
    }

    @Override
    public long @Nullable [] blockShape() {
        return layout.blockShape();
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        return Storage.parse(location, layout::dataRegions);
    }

    @Override
    public long nextCut(long index) {
        return layout.nextCut(index);
    }

    @Override
    protected void read(Region region, NdArray out) {
        layout.read(region, out);
    }

    private record Unwritten(NdArray fill) implements Layout {
        @Override
        public void read(Region region, NdArray out) {
            out.copyFrom(fill);
        }

        @Override
        public List<Region> dataRegions() {
            return List.of();
        }
    }
}
