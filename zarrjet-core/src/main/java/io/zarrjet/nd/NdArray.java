package io.zarrjet.nd;

import io.zarrjet.nd.source.ViewPulls;
import io.zarrjet.nd.strided.JavaArrays;
import io.zarrjet.nd.strided.View;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// An N-dimensional array in memory, of any size, or a strided view of one.
///
/// Large arrays lie off the heap. [#close] frees one, and its views with it; without that, it is freed when it
/// is no longer reachable. Threads may read at once, and write to different elements at once.
///
/// Elements appear as these objects:
///
/// | Type | Object |
/// |---|---|
/// | bool | `Boolean` |
/// | integers, datetime, timedelta | `Long`, and for uint64 `BigInteger` |
/// | float16, bfloat16, float32 | `Float` |
/// | float64 | `Double` |
/// | complex | [Complex] |
/// | strings | `String` |
/// | bytes, raw | `byte[]` |
/// | struct | `Map` by field name; a field with a shape is a flat `List` |
///
/// Setting an element also takes any `Number` that fits, an `Instant` or a `Duration`. A floating-point type
/// takes the nearest value, but refuses a finite number that would become infinite. A value or an accessor
/// that does not suit the type throws [IllegalArgumentException].
public sealed interface NdArray extends ArraySource, AutoCloseable permits View {
    /// A new array of zeros, or of empty strings.
    static NdArray allocate(DataType type, long... shape) {
        return View.allocate(type, shape.clone());
    }

    /// Views the start of `memory` as little-endian elements in C order, without a copy.
    static NdArray wrap(DataType type, MemorySegment memory, long... shape) {
        return View.wrap(type, memory, shape.clone());
    }

    /// Reads all elements of a source into a new contiguous array.
    static NdArray read(ArraySource source) {
        return ViewPulls.all(source);
    }

    /// Reads a selection of a source, in the notation of [Selection#parse], into a new contiguous array.
    ///
    /// @throws IndexOutOfBoundsException if the selection does not fit the shape
    static NdArray read(ArraySource source, String selection) {
        return read(source.select(Selection.parse(selection)));
    }

    /// An array of rank 0. A write broadcasts it without expanding it.
    static NdArray scalar(DataType type, Object value) {
        NdArray scalar = allocate(type);
        scalar.set(value);
        return scalar;
    }

    /// Views the values as int8 without a copy. With no shape, the array has one axis. See also [#as].
    static NdArray of(byte[] values, long... shape) {
        return View.ofArray(DataType.INT8, MemorySegment.ofArray(values), shape);
    }

    /// Views the values as int16 without a copy. With no shape, the array has one axis.
    static NdArray of(short[] values, long... shape) {
        return View.ofArray(DataType.INT16, MemorySegment.ofArray(values), shape);
    }

    /// Views the values as int32 without a copy. With no shape, the array has one axis.
    static NdArray of(int[] values, long... shape) {
        return View.ofArray(DataType.INT32, MemorySegment.ofArray(values), shape);
    }

    /// Views the values as int64 without a copy. With no shape, the array has one axis.
    static NdArray of(long[] values, long... shape) {
        return View.ofArray(DataType.INT64, MemorySegment.ofArray(values), shape);
    }

    /// Views the values as float32 without a copy. With no shape, the array has one axis.
    static NdArray of(float[] values, long... shape) {
        return View.ofArray(DataType.FLOAT32, MemorySegment.ofArray(values), shape);
    }

    /// Views the values as float64 without a copy. With no shape, the array has one axis.
    static NdArray of(double[] values, long... shape) {
        return View.ofArray(DataType.FLOAT64, MemorySegment.ofArray(values), shape);
    }

    /// Copies the values to a bool array. With no shape, the array has one axis.
    static NdArray of(boolean[] values, long... shape) {
        return JavaArrays.of(values, shape);
    }

    /// Copies the values to a string array. With no shape, the array has one axis.
    static NdArray of(String[] values, long... shape) {
        return JavaArrays.of(values, shape);
    }

    /// The number of axes.
    int rank();

    /// The number of elements.
    long size();

    /// Whether the elements follow one another in C order, as they do in every new array.
    boolean isContiguous();

    /// The elements' own memory: little-endian, in C order.
    ///
    /// @throws IllegalStateException if the array is not contiguous, or has a variable-length type
    MemorySegment segment();

    /// A view of the selected elements.
    ///
    /// @throws IllegalArgumentException for index lists, points and masks, which no view can express
    NdArray view(Selection selection);

    /// As [#view(Selection)], in the notation of [Selection#parse].
    default NdArray view(String selection) {
        return view(Selection.parse(selection));
    }

    /// A view whose axis `i` is this array's axis `order[i]`.
    NdArray transpose(int... order);

    /// A view of a contiguous array with another shape of the same size.
    NdArray reshape(long... shape);

    /// A read-only view that repeats this array to a shape, by NumPy's rules.
    NdArray broadcastTo(long... shape);

    /// A view of the same bits as another type of the same size, such as uint16 for a `short[]`.
    NdArray as(DataType type);

    /// A view of one member of a record. A member's own shape adds axes at the end.
    NdArray field(String name);

    /// Overwrites every element with those of `values`, which has this type and is broadcast to this shape.
    void copyFrom(NdArray values);

    /// Sets every element to one value.
    void fill(Object value);

    /// One element, as the object in the table above.
    Object get(long... index);

    /// Sets one element.
    void set(Object value, long... index);

    /// A bool, integer or time element. Unsigned values widen, apart from uint64, which keeps its bits.
    long getLong(long... index);

    /// A bool, integer or real element as the nearest `double`.
    double getDouble(long... index);

    /// A string element, or a bytes element read as UTF-8.
    String getString(long... index);

    /// One element's bytes: UTF-8 for [DataType#STRING], without the padding for fixed bytes, else as in memory.
    byte[] getBytes(long... index);

    /// A datetime element, cut to nanoseconds, or null for "not a time".
    @Nullable
    Instant getInstant(long... index);

    /// A timedelta element, cut to nanoseconds, or null for "not a time".
    ///
    /// @throws IllegalArgumentException for years and months, which have no fixed length
    @Nullable
    Duration getDuration(long... index);

    /// The memory of all elements in C order, for any type of fixed size.
    byte[] toByteArray();

    /// All elements of an integer type of up to 16 bits, in C order. uint8 widens, and uint16 keeps its bits.
    short[] toShortArray();

    /// All elements of an integer type of up to 32 bits, in C order. Narrower types widen; uint32 keeps its bits.
    int[] toIntArray();

    /// All elements in C order, as [#getLong] gives them.
    long[] toLongArray();

    /// All elements in C order as the nearest `float`. A complex element gives two.
    float[] toFloatArray();

    /// All elements in C order as the nearest `double`. A complex element gives two.
    double[] toDoubleArray();

    /// All elements of a bool array, in C order.
    boolean[] toBooleanArray();

    /// All elements in C order, as [#getString] gives them.
    String[] toStringArray();

    /// Frees the memory if this array allocated it, though that of a read may be kept briefly for the next read. Use
    /// of the array may then throw [IllegalStateException]. It does nothing on a view, or on wrapped memory.
    @Override
    void close();
}
