package io.zarrjet.hdf5.type;

import io.zarrjet.hdf5.structure.GlobalHeap;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// The type that stands for an HDF5 type, and the way from stored bytes to its elements.
public final class ElementConversion {
    private static final int TEXTS_AT_ONCE = 64;
    private static final int MAX_FIELDS = 1 << 18;

    private final int storedSize;
    private final long textLength;
    private final List<Integer> textOffsets = new ArrayList<>();
    private final List<Placed> fields = new ArrayList<>();
    private final Set<String> losses = new TreeSet<>();
    private final DataType type;

    /// A field at `from` in a stored element, and at `to` in one in memory.
    ///
    /// @param count how often it repeats, as the items of an array do
    /// @param stride the stored bytes of each item
    private record Placed(FieldConversion field, int from, int to, int count, int stride) {}

    /// @param textLength the room for each variable-length text in a record: see [#longestText]
    /// @throws io.zarrjet.io.UnsupportedFeatureException if no type fits
    public ElementConversion(Hdf5Type source, long textLength) {
        this.textLength = textLength;
        storedSize = source.size();
        type = source instanceof Hdf5Type.VariableText ? DataType.STRING : plan(source, 0, 0);
    }

    private DataType plan(Hdf5Type source, int from, int to) {
        return switch (source) {
            case Hdf5Type.FixedPoint integer -> add(FieldConversion.of(integer), from, to);
            case Hdf5Type.FloatingPoint real -> {
                if (real.size() > Double.BYTES) {
                    losses.add("the digits of long doubles that float64 lacks");
                }
                yield add(FieldConversion.of(real), from, to);
            }
            case Hdf5Type.FixedText text -> add(FieldConversion.of(text), from, to);
            case Hdf5Type.VariableText text -> {
                textOffsets.add(from);
                yield add(FieldConversion.of(text, textLength), from, to);
            }
            case Hdf5Type.Opaque(int size) -> add(new FieldConversion(DataType.raw(size), null), from, to);
            case Hdf5Type.Enumeration labels -> {
                DataType base = plan(labels.base(), from, to);
                if (!labels.isBoolean()) {
                    losses.add("the names of enumerated values");
                }
                yield labels.isBoolean() ? DataType.BOOL : base;
            }
            case Hdf5Type.Compound compound -> record(compound, from, to);
            case Hdf5Type.FixedArray _ -> throw TypeMessage.unsupported("elements that are arrays");
            case Hdf5Type.Sequence _ -> throw TypeMessage.unsupported("variable-length sequences");
            case Hdf5Type.ObjectReference _ -> throw TypeMessage.unsupported("references");
        };
    }

    private DataType add(FieldConversion field, int from, int to) {
        if (fields.size() == MAX_FIELDS) {
            throw TypeMessage.unsupported("a record of over " + MAX_FIELDS + " fields");
        }
        fields.add(new Placed(field, from, to, 1, 0));
        return field.type();
    }

    private DataType record(Hdf5Type.Compound compound, int from, int to) {
        List<DataType.Field> members = new ArrayList<>();
        int next = to;
        for (Hdf5Type.Member member : compound.members()) {
            Hdf5Type item = member.type();
            long[] shape = {};
            if (item instanceof Hdf5Type.FixedArray array) {
                item = array.item();
                shape = array.shape();
            }
            int count = member.type().size() / item.size();
            DataType itemType = planItems(item, count, from + member.offset(), next);
            next = Math.toIntExact(next + (long) count * itemType.itemSize());
            members.add(new DataType.Field(
                    member.name(), itemType, Arrays.stream(shape).boxed().toList()));
        }
        // The convention of h5py and openPMD-api.
        for (DataType part : List.of(DataType.FLOAT32, DataType.FLOAT64)) {
            if (members.equals(List.of(new DataType.Field("r", part), new DataType.Field("i", part)))) {
                return part.itemSize() == 4 ? DataType.COMPLEX64 : DataType.COMPLEX128;
            }
        }
        return DataType.struct(members);
    }

    private DataType planItems(Hdf5Type item, int count, int from, int to) {
        DataType itemType = plan(item, from, to);
        if (item instanceof Hdf5Type.Compound || item instanceof Hdf5Type.VariableText) {
            for (int i = 1; i < count; i++) {
                plan(item, from + i * item.size(), Math.toIntExact(to + (long) i * itemType.itemSize()));
            }
        } else {
            fields.add(new Placed(fields.removeLast().field, from, to, count, item.size()));
        }
        return itemType;
    }

    public DataType type() {
        return type;
    }

    /// What the stored type holds and [#type] does not, as nouns.
    public List<String> losses() {
        return List.copyOf(losses);
    }

    /// Raw bytes of the stored size.
    public DataType stored() {
        return DataType.raw(storedSize);
    }

    /// Whether the stored bytes are the elements.
    public boolean isIdentity() {
        return !type.isVariableLength()
                && type.itemSize() == storedSize
                && fields.stream().allMatch(placed -> placed.field.step() == null && placed.from == placed.to);
    }

    /// Whether the elements are numbers that are stored big-endian, and need no other change.
    public boolean isByteSwap() {
        return type.kind() != DataType.Kind.STRUCT
                && fields.size() == 1
                && fields.getFirst().field.step() instanceof FieldConversion.Swap;
    }

    /// Whether this is a record with text of variable length, whose [#type] depends on the data.
    public boolean hasTextInRecord() {
        return !textOffsets.isEmpty();
    }

    /// The bytes of the longest text in some stored records. Each text starts with its length.
    public long longestText(MemorySegment in) {
        long longest = 0;
        for (long at = 0; at < in.byteSize(); at += storedSize) {
            for (int offset : textOffsets) {
                longest = Math.max(longest, Integer.toUnsignedLong(in.get(Layouts.INT, at + offset)));
            }
        }
        return longest;
    }

    /// The bytes of all of some stored elements that are text of variable length.
    public long textBytes(MemorySegment in) {
        long sum = 0;
        for (long at = 0; at < in.byteSize(); at += storedSize) {
            sum += Integer.toUnsignedLong(in.get(Layouts.INT, at));
        }
        return sum;
    }

    /// Fills `out`, which may be strided, from as many stored elements in C order.
    public void convert(MemorySegment in, NdArray out, GlobalHeap heap) {
        long count = out.size();
        if (type.isVariableLength()) {
            convertTexts(in, out, heap);
        } else if (out.isContiguous()) {
            convert(in, out.segment(), count, heap);
        } else {
            try (Scratch elements = Scratch.take(count * type.itemSize())) {
                convert(in, elements.segment(), count, heap);
                out.copyFrom(NdArray.wrap(type, elements.segment(), out.shape()));
            }
        }
    }

    /// A few at a time, because `out` may keep long texts off the Java heap.
    private void convertTexts(MemorySegment in, NdArray out, GlobalHeap heap) {
        long at = 0;
        for (Region run : Region.ofShape(out.shape()).tiles(Shapes.slab(out.shape(), TEXTS_AT_ONCE))) {
            String[] texts = new String[(int) run.size()];
            for (int i = 0; i < texts.length; i++, at += storedSize) {
                texts[i] = FieldConversion.text(in.asSlice(at, storedSize), heap);
            }
            out.view(run).copyFrom(NdArray.of(texts).reshape(run.shape()));
        }
    }

    private void convert(MemorySegment in, MemorySegment out, long count, GlobalHeap heap) {
        for (long i = 0; i < count; i++) {
            for (Placed placed : fields) {
                long from = i * storedSize + placed.from;
                long to = i * type.itemSize() + placed.to;
                FieldConversion.Step step = placed.field.step();
                long size = placed.field.type().itemSize();
                if (step == null) {
                    MemorySegment.copy(in, from, out, to, placed.count * size);
                } else {
                    for (long item = 0; item < placed.count; item++) {
                        step.apply(in, from + item * placed.stride, out, to + item * size, heap);
                    }
                }
            }
        }
    }
}
