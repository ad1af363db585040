package io.zarrjet.openpmd.hdf5;

import io.jhdf.GlobalHeap;
import io.jhdf.Utils;
import io.jhdf.object.datatype.ArrayDataType;
import io.jhdf.object.datatype.BitField;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OpaqueDataType;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Attributes;
import io.zarrjet.openpmd.tree.Buffer;
import io.zarrjet.openpmd.tree.Doubles;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// An HDF5 data type, and the way from its stored bytes to elements in memory.
///
/// @param stored `type` itself if the bytes need no change, else raw bytes of the stored size
/// @param steps what makes up an element, where they do need a change
record ElementType(DataType type, DataType stored, List<Step> steps) {
    private static final List<DataType> SIGNED = List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64);
    private static final List<DataType> UNSIGNED =
            List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64);

    enum Action {
        COPY,
        SWAP,
        EXTENDED,
        QUADRUPLE,
        /// Zeroes the spaces at the end of a text.
        UNPAD,
        /// Zeroes what follows a text's first zero byte.
        TERMINATE
    }

    /// Makes the `size` bytes at `to` in an element from those at `from` in a stored one.
    record Step(Action action, int from, int to, int size) {}

    static ElementType of(io.jhdf.object.datatype.DataType source) {
        int size = source.getSize();
        if (source instanceof VariableLength sequence && sequence.isVariableLengthString()) {
            return new ElementType(DataType.STRING, DataType.raw(size), List.of());
        }
        List<Step> steps = new ArrayList<>();
        DataType type = plan(source, 0, 0, steps);
        boolean same = type.itemSize() == size
                && steps.stream().allMatch(step -> step.action == Action.COPY && step.from == step.to);
        return same ? new ElementType(type, type, List.of()) : new ElementType(type, DataType.raw(size), steps);
    }

    private static DataType plan(io.jhdf.object.datatype.DataType source, int from, int to, List<Step> steps) {
        int size = source.getSize();
        Action action = Action.COPY;
        DataType type;
        switch (source) {
            case FixedPoint integer -> {
                type = integer(integer.isSigned() ? SIGNED : UNSIGNED, size, integer.getBitPrecision());
                action = swapping(integer.getByteOrder(), size);
            }
            case BitField bits -> {
                type = integer(UNSIGNED, size, bits.getBitPrecision());
                action = swapping(bits.getByteOrder(), size);
            }
            case FloatingPoint real -> {
                int fraction = real.getMantissaSize();
                boolean wide = size > 8 && real.getByteOrder() == ByteOrder.LITTLE_ENDIAN;
                action = !wide
                        ? swapping(real.getByteOrder(), size)
                        : fraction == 64 ? Action.EXTENDED : Action.QUADRUPLE;
                type = switch (size + "/" + fraction) {
                    case "2/10" -> DataType.FLOAT16;
                    case "2/7" -> DataType.BFLOAT16;
                    case "4/23" -> DataType.FLOAT32;
                    case "8/52" -> DataType.FLOAT64;
                    default -> {
                        if (!wide || (fraction != 64 && fraction != 112)) {
                            throw unsupported("floats of " + size + " bytes with a fraction of " + fraction + " bits");
                        }
                        yield DataType.FLOAT64;
                    }
                };
            }
            case StringData text -> {
                type = DataType.fixedBytes(size);
                action = switch (text.getPaddingType()) {
                    case NULL_PADDED -> Action.COPY;
                    case NULL_TERMINATED -> size == 1 ? Action.COPY : Action.TERMINATE;
                    case SPACE_PADDED -> Action.UNPAD;
                };
            }
            case OpaqueDataType _ -> type = DataType.raw(size);
            case EnumDataType labels -> {
                DataType base = plan(labels.getBaseType(), from, to, steps);
                return size == 1 && labels.getEnumMapping().equals(Map.of(0, "FALSE", 1, "TRUE"))
                        ? DataType.BOOL
                        : base;
            }
            case CompoundDataType compound -> {
                return record(compound, from, to, steps);
            }
            case VariableLength _ ->
                throw unsupported("variable-length sequences, or variable-length text in a record");
            case ArrayDataType _ -> throw unsupported("elements that are arrays");
            default -> throw unsupported(source.getClass().getSimpleName().toLowerCase(Locale.ROOT));
        }
        steps.add(new Step(action, from, to, type.itemSize()));
        return type;
    }

    private static DataType record(CompoundDataType compound, int from, int to, List<Step> steps) {
        List<DataType.Field> fields = new ArrayList<>();
        int next = to;
        for (CompoundDataType.CompoundDataMember member : compound.getMembers()) {
            var item = member.getDataType();
            int[] extents = member.getDimensionSize() == null ? new int[0] : member.getDimensionSize();
            if (item instanceof ArrayDataType array) {
                extents = array.getArrayTypeDimensions();
                item = array.getBaseType();
            }
            long[] shape = Arrays.stream(extents).asLongStream().toArray();
            long count = Region.ofShape(shape).size();
            if (count < 1
                    || count
                            > (Math.min(compound.getSize(), DataType.MAX_ITEM_SIZE) - member.getOffset())
                                    / item.getSize()) {
                throw new CorruptDataException("the member \"" + member.getName() + "\" does not fit its record");
            }
            DataType type = DataType.UINT8;
            for (int i = 0; i < count; i++) {
                type = plan(item, from + member.getOffset() + i * item.getSize(), next, steps);
                next += type.itemSize();
            }
            fields.add(new DataType.Field(
                    member.getName(), type, Arrays.stream(shape).boxed().toList()));
        }
        // The convention of h5py and openPMD-api.
        for (DataType part : List.of(DataType.FLOAT32, DataType.FLOAT64)) {
            if (fields.equals(List.of(new DataType.Field("r", part), new DataType.Field("i", part)))) {
                return part.itemSize() == 4 ? DataType.COMPLEX64 : DataType.COMPLEX128;
            }
        }
        return DataType.struct(fields);
    }

    private static DataType integer(List<DataType> family, int size, int bits) {
        if (Integer.bitCount(size) != 1 || size > 8 || bits != 8 * size) {
            throw unsupported("integers of " + bits + " bits in " + size + " bytes");
        }
        return family.get(Integer.numberOfTrailingZeros(size));
    }

    private static Action swapping(ByteOrder order, int size) {
        return order == ByteOrder.BIG_ENDIAN && size > 1 ? Action.SWAP : Action.COPY;
    }

    private static UnsupportedFeatureException unsupported(String what) {
        return new UnsupportedFeatureException("unsupported HDF5 data type: " + what);
    }

    /// Whether stored bytes can be read straight into an array.
    boolean isPlain() {
        return stored.equals(type);
    }

    /// Fills `out` from `in`, which has the same shape and the stored type. Both may be strided.
    void decode(Storage storage, NdArray in, NdArray out) {
        if (isPlain()) {
            out.copyFrom(in);
            return;
        }
        long count = in.size();
        try (Buffer packed = Buffer.take(count * stored.itemSize())) {
            NdArray.wrap(stored, packed.memory(), in.shape()).copyFrom(in);
            if (type.isVariableLength()) {
                String[] texts = Storage.parse(
                        storage.file.path().toString(), () -> texts(storage, packed.memory(), Math.toIntExact(count)));
                out.copyFrom(NdArray.of(texts).reshape(in.shape()));
                return;
            }
            try (Buffer elements = Buffer.take(count * type.itemSize())) {
                for (Step step : steps) {
                    apply(step, packed.memory(), elements.memory(), count);
                }
                out.copyFrom(NdArray.wrap(type, elements.memory(), in.shape()));
            }
        }
    }

    private void apply(Step step, MemorySegment in, MemorySegment out, long count) {
        for (long i = 0; i < count; i++) {
            long from = i * stored.itemSize() + step.from;
            long to = i * type.itemSize() + step.to;
            switch (step.action) {
                case COPY -> MemorySegment.copy(in, from, out, to, step.size);
                case EXTENDED -> out.set(Doubles.F8, to, Doubles.fromExtended(in, from));
                case QUADRUPLE -> out.set(Doubles.F8, to, Doubles.fromQuadruple(in, from));
                case UNPAD, TERMINATE -> copyText(step.action, in.asSlice(from, step.size), out.asSlice(to, step.size));
                case SWAP -> {
                    switch (step.size) {
                        case 2 -> out.set(Doubles.I2, to, Short.reverseBytes(in.get(Doubles.I2, from)));
                        case 4 -> out.set(Doubles.I4, to, Integer.reverseBytes(in.get(Doubles.I4, from)));
                        default -> out.set(Doubles.I8, to, Long.reverseBytes(in.get(Doubles.I8, from)));
                    }
                }
            }
        }
    }

    private static void copyText(Action action, MemorySegment in, MemorySegment out) {
        long length = action == Action.UNPAD ? in.byteSize() : 0;
        if (action == Action.UNPAD) {
            while (length > 0 && in.get(ValueLayout.JAVA_BYTE, length - 1) == ' ') {
                length--;
            }
        } else {
            while (length < in.byteSize() && in.get(ValueLayout.JAVA_BYTE, length) != 0) {
                length++;
            }
        }
        out.fill((byte) 0).copyFrom(in.asSlice(0, length));
    }

    /// Each element is a length, the address of a heap, and a number in that heap.
    private static String[] texts(Storage storage, MemorySegment in, int count) {
        ByteBuffer elements = in.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        Map<Long, GlobalHeap> heaps = new HashMap<>();
        String[] texts = new String[count];
        for (int i = 0; i < count; i++) {
            int length = elements.getInt();
            long address = Utils.readBytesAsUnsignedLong(elements, storage.getSizeOfOffsets());
            int number = elements.getInt();
            if (length == 0 || number == 0) {
                texts[i] = "";
            } else {
                ByteBuffer text = heaps.computeIfAbsent(address, at -> new GlobalHeap(storage, at))
                        .getObjectData(number);
                byte[] bytes = new byte[text.remaining()];
                text.get(bytes);
                texts[i] = Attributes.cString(bytes);
            }
        }
        return texts;
    }
}
