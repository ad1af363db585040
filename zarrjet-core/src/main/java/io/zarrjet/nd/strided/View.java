package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.NativeBlock;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Resolved;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Elements at byte strides in a segment. Strides may be negative, and zero where a value is broadcast.
///
/// The methods that [NdArray] does not have neither check nor copy the arrays that they take and give.
public final class View implements NdArray {
    private static final long MAX_HEAP_BYTES = 4L << 20;

    private final DataType type;
    private final MemorySegment memory;
    private final long offset;
    private final long[] shape;
    private final long[] strides;
    private final @Nullable ItemHeap items;
    private @Nullable NativeBlock owned;
    private @Nullable HeapLoan loan;

    private View(
            DataType type, MemorySegment memory, long offset, long[] shape, long[] strides, @Nullable ItemHeap items) {
        this.type = type;
        this.memory = memory;
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
        this.items = items;
    }

    public static View allocate(DataType type, long[] shape) {
        return allocate(type, shape, false);
    }

    /// As [#allocate], for one who writes every element or else closes it: it may hold an earlier result's bytes.
    public static View allocateToOverwrite(DataType type, long[] shape) {
        return allocate(type, shape, !type.isVariableLength());
    }

    private static View allocate(DataType type, long[] shape, boolean overwritten) {
        long size = Shapes.byteSize(shape, type.itemSize());
        if (size <= MAX_HEAP_BYTES) {
            int words = (int) ((size + 7) / 8);
            return over(type, MemorySegment.ofArray(overwritten ? HeapLoan.arrayOf(words) : new long[words]), shape);
        }
        NativeBlock block = overwritten ? NativeBlock.forOverwriting(size) : NativeBlock.forResult(size);
        View view = over(type, block.segment(), shape);
        view.owned = block;
        return view;
    }

    /// A contiguous view of memory that may hold anything. A variable-length one must be written before it is read.
    public static View over(DataType type, MemorySegment memory, long[] shape) {
        return over(type, memory, shape, type.isVariableLength() ? new ItemHeap() : null);
    }

    /// @param items for the content of variable-length elements, else null
    public static View over(DataType type, MemorySegment memory, long[] shape, @Nullable ItemHeap items) {
        return new View(type, memory, 0, shape, Shapes.strides(shape, type.itemSize()), items);
    }

    public static View wrap(DataType type, MemorySegment memory, long[] shape) {
        if (type.isVariableLength()) {
            throw new IllegalArgumentException(type + " elements have no fixed place in memory; use NdArray.allocate");
        }
        long size = Shapes.byteSize(shape, type.itemSize());
        if (memory.byteSize() < size) {
            throw new IllegalArgumentException(
                    type + Arrays.toString(shape) + " needs " + size + " bytes, but there are " + memory.byteSize());
        }
        return over(type, memory, shape);
    }

    public static View ofArray(DataType type, MemorySegment array, long[] shape) {
        View flat = over(type, array, new long[] {array.byteSize() / type.itemSize()});
        return shape.length == 0 ? flat : flat.reshape(shape);
    }

    /// Says that a new array has been filled, and that nothing else refers to its memory.
    public View asResult() {
        if (items == null
                && memory.byteSize() >= (long) HeapLoan.MIN_WORDS * Long.BYTES
                && memory.heapBase().orElse(null) instanceof long[] array) {
            loan = new HeapLoan(array);
        }
        return this;
    }

    /// All access goes through here or [#copyOut], so that memory on loan is not given back while it is in use.
    public MemorySegment memory() {
        HeapLoan lent = loan;
        if (lent != null) {
            lent.keep();
            loan = null;
        }
        return memory;
    }

    /// Where the element at index 0 lies in [#memory].
    public long offset() {
        return offset;
    }

    public long[] extents() {
        return shape;
    }

    public long[] strides() {
        return strides;
    }

    public ItemHeap items() {
        return Objects.requireNonNull(items);
    }

    /// The content of the variable-length element at an offset in [#memory].
    public MemorySegment item(long at) {
        return items().item(memory().get(Layouts.LONG, at));
    }

    /// The length of [#item], which is known without fetching it.
    public int itemLength(long at) {
        return items().length(memory().get(Layouts.LONG, at));
    }

    /// Copies [#item] to memory of its length.
    public void readItem(long at, MemorySegment into) {
        items().read(memory().get(Layouts.LONG, at), into);
    }

    public long byteSize() {
        return Shapes.byteSize(shape, type.itemSize());
    }

    /// The same memory under another layout.
    public View with(long offset, long[] shape, long[] strides) {
        return new View(type, memory(), offset, shape, strides, items);
    }

    public View box(long[] start, long[] extents) {
        long at = offset;
        for (int axis = 0; axis < start.length; axis++) {
            at += start[axis] * strides[axis];
        }
        return with(at, extents, strides);
    }

    public View box(Region region) {
        return box(region.start(), region.shape());
    }

    /// As [#broadcastTo], for our own reading. It stays writable if it can, since C cannot be given the Java array
    /// behind a read-only view.
    public View readAs(long[] wanted) {
        return Arrays.equals(shape, wanted) ? this : broadcastTo(wanted);
    }

    public View readOnly() {
        return new View(type, memory().asReadOnly(), offset, shape, strides, items);
    }

    /// Drops old variable-length content ahead of a full overwrite, so that a reused array does not grow.
    public void recycle() {
        if (items != null && isContiguous() && offset == 0 && byteSize() == memory().byteSize()) {
            memory().fill((byte) 0);
            items.clear();
        }
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public long[] shape() {
        return shape.clone();
    }

    @Override
    public int rank() {
        return shape.length;
    }

    @Override
    public long size() {
        return Shapes.size(shape);
    }

    @Override
    public boolean isContiguous() {
        long expected = type.itemSize();
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] != 1 && strides[axis] != expected) {
                return Shapes.isEmpty(shape);
            }
            expected *= shape[axis];
        }
        return true;
    }

    @Override
    public MemorySegment segment() {
        if (items != null || !isContiguous()) {
            throw new IllegalStateException(this + " is not one run of memory; copy it, or read it by element");
        }
        long size = byteSize();
        return memory().asSlice(size == 0 ? 0 : offset, size);
    }

    @Override
    public void readInto(Region region, NdArray out) {
        out.copyFrom(view(region));
    }

    @Override
    public View view(Selection selection) {
        return Resolved.of(selection, shape).viewOf(this);
    }

    @Override
    public View transpose(int... order) {
        if (!Shapes.isPermutation(order, shape.length)) {
            throw new IllegalArgumentException(Arrays.toString(order) + " is no order of the axes of " + this);
        }
        return with(offset, Shapes.permute(shape, order), Shapes.permute(strides, order));
    }

    @Override
    public View reshape(long... wanted) {
        if (Shapes.size(wanted) != size() || !isContiguous()) {
            throw new IllegalArgumentException(
                    "cannot view " + (isContiguous() ? "" : "the strided ") + this + " as " + Arrays.toString(wanted));
        }
        return with(offset, wanted.clone(), Shapes.strides(wanted, type.itemSize()));
    }

    @Override
    public View broadcastTo(long... wanted) {
        long[] repeated = new long[wanted.length];
        for (int axis = shape.length - 1, to = wanted.length - 1; axis >= 0; axis--, to--) {
            if (to >= 0 && shape[axis] == wanted[to]) {
                repeated[to] = strides[axis];
            } else if (shape[axis] != 1) {
                throw new IllegalArgumentException("cannot broadcast " + this + " to " + Arrays.toString(wanted));
            }
        }
        Shapes.size(wanted);
        return new View(type, memory().asReadOnly(), offset, wanted.clone(), repeated, items);
    }

    @Override
    public View as(DataType other) {
        if (other.itemSize() != type.itemSize() || other.isVariableLength() != type.isVariableLength()) {
            throw new IllegalArgumentException("cannot view " + type + " as " + other + ": their sizes differ");
        }
        return new View(other, memory(), offset, shape, strides, items);
    }

    @Override
    public View field(String name) {
        long at = offset;
        for (DataType.Field field : type.fields()) {
            if (field.name().equals(name)) {
                long[] inner = field.shape().stream().mapToLong(Long::longValue).toArray();
                long[] innerStrides = Shapes.strides(inner, field.type().itemSize());
                return new View(field.type(), memory(), at, concat(shape, inner), concat(strides, innerStrides), null);
            }
            at += field.byteSize();
        }
        throw new IllegalArgumentException(type + " has no field \"" + name + "\"");
    }

    private static long[] concat(long[] first, long[] second) {
        return LongStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }

    @Override
    public void copyFrom(NdArray values) {
        View source = (View) values;
        if (!source.type.equals(type)) {
            throw new IllegalArgumentException("cannot copy " + source + " to " + this + ": their types differ");
        }
        if (memory().asOverlappingSlice(source.memory()).isEmpty()) {
            Copy.between(source.readAs(shape), this);
            return;
        }
        try (View apart = allocate(type, source.shape)) {
            Copy.between(source, apart);
            Copy.between(apart.readAs(shape), this);
        }
    }

    @Override
    public void fill(Object value) {
        Fill.with((View) NdArray.scalar(type, value), this);
    }

    private long offsetOf(long[] index) {
        boolean inside = index.length == shape.length;
        long at = offset;
        for (int axis = 0; inside && axis < index.length; axis++) {
            inside = index[axis] >= 0 && index[axis] < shape[axis];
            at += index[axis] * strides[axis];
        }
        if (!inside) {
            throw new IndexOutOfBoundsException("index " + Arrays.toString(index) + " is outside " + this);
        }
        return at;
    }

    @Override
    public Object get(long... index) {
        return Elements.get(this, type, offsetOf(index));
    }

    @Override
    public void set(Object value, long... index) {
        Elements.set(this, type, offsetOf(index), value);
    }

    @Override
    public long getLong(long... index) {
        return Numbers.getLong(type, memory(), offsetOf(index));
    }

    @Override
    public double getDouble(long... index) {
        return Numbers.getDouble(type, memory(), offsetOf(index));
    }

    @Override
    public String getString(long... index) {
        return Elements.getString(this, type, offsetOf(index));
    }

    @Override
    public byte[] getBytes(long... index) {
        return Elements.getBytes(this, type, offsetOf(index));
    }

    @Override
    public @Nullable Instant getInstant(long... index) {
        return Times.instant(type, getLong(index));
    }

    @Override
    public @Nullable Duration getDuration(long... index) {
        return Times.duration(type, getLong(index));
    }

    private <T> T copyOut(Function<View, T> copy) {
        HeapLoan lent = loan;
        T values = copy.apply(new View(type, memory, offset, shape, strides, items));
        if (lent != null) {
            lent.checkOpen();
        }
        return values;
    }

    @Override
    public byte[] toByteArray() {
        return copyOut(JavaArrays::bytes);
    }

    @Override
    public short[] toShortArray() {
        return copyOut(JavaArrays::shorts);
    }

    @Override
    public int[] toIntArray() {
        return copyOut(JavaArrays::ints);
    }

    @Override
    public long[] toLongArray() {
        return copyOut(JavaArrays::longs);
    }

    @Override
    public float[] toFloatArray() {
        return copyOut(JavaArrays::floats);
    }

    @Override
    public double[] toDoubleArray() {
        return copyOut(JavaArrays::doubles);
    }

    @Override
    public boolean[] toBooleanArray() {
        return copyOut(JavaArrays::booleans);
    }

    @Override
    public String[] toStringArray() {
        return JavaArrays.strings(this);
    }

    @Override
    public void close() {
        if (owned != null) {
            owned.close();
        }
        HeapLoan lent = loan;
        if (lent != null) {
            lent.close();
        }
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape);
    }
}
