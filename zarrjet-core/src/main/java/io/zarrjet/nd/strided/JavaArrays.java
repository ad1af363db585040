package io.zarrjet.nd.strided;

import io.zarrjet.nd.DataType;
import java.lang.foreign.MemorySegment;

/// Converts whole views to and from Java arrays: by runs where the bits are the same, else element by element.
public final class JavaArrays {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private JavaArrays() {}

    public static View of(boolean[] values, long[] shape) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (values[i] ? 1 : 0);
        }
        return View.ofArray(DataType.BOOL, MemorySegment.ofArray(bytes), shape);
    }

    public static View of(String[] values, long[] shape) {
        long[] references = new long[values.length];
        View view = View.ofArray(DataType.STRING, MemorySegment.ofArray(references), shape);
        ItemHeap.Writer writer = view.items().writer();
        for (int i = 0; i < values.length; i++) {
            references[i] = writer.add(Elements.content(DataType.STRING, values[i]));
        }
        return view;
    }

    static byte[] bytes(View view) {
        expect(!view.dataType().isVariableLength(), view, "byte");
        byte[] values = new byte[length(view, view.dataType().itemSize())];
        copy(view, MemorySegment.ofArray(values));
        return values;
    }

    static short[] shorts(View view) {
        expect(isInteger(view, 2), view, "short");
        short[] values = new short[length(view, 1)];
        if (view.dataType().itemSize() == 2) {
            copy(view, MemorySegment.ofArray(values));
        } else {
            Offsets.forEach(view, (i, at) -> values[(int) i] = (short) integer(view, at));
        }
        return values;
    }

    static int[] ints(View view) {
        expect(isInteger(view, 4), view, "int");
        int[] values = new int[length(view, 1)];
        if (view.dataType().itemSize() == 4) {
            copy(view, MemorySegment.ofArray(values));
        } else {
            Offsets.forEach(view, (i, at) -> values[(int) i] = (int) integer(view, at));
        }
        return values;
    }

    static long[] longs(View view) {
        expect(isInteger(view, 8), view, "long");
        long[] values = new long[length(view, 1)];
        if (view.dataType().itemSize() == 8) {
            copy(view, MemorySegment.ofArray(values));
        } else {
            Offsets.forEach(view, (i, at) -> values[(int) i] = integer(view, at));
        }
        return values;
    }

    static float[] floats(View view) {
        DataType part = partOf(view);
        int parts = view.dataType().itemSize() / part.itemSize();
        float[] values = new float[length(view, parts)];
        if (part.equals(DataType.FLOAT32)) {
            copy(view, MemorySegment.ofArray(values));
        } else {
            forEachPart(view, (i, at) -> values[(int) i] = (float) Numbers.getDouble(part, view.memory(), at));
        }
        return values;
    }

    static double[] doubles(View view) {
        DataType part = partOf(view);
        int parts = view.dataType().itemSize() / part.itemSize();
        double[] values = new double[length(view, parts)];
        if (part.equals(DataType.FLOAT64)) {
            copy(view, MemorySegment.ofArray(values));
        } else {
            forEachPart(view, (i, at) -> values[(int) i] = Numbers.getDouble(part, view.memory(), at));
        }
        return values;
    }

    static boolean[] booleans(View view) {
        expect(view.dataType().equals(DataType.BOOL), view, "boolean");
        boolean[] values = new boolean[length(view, 1)];
        Offsets.forEach(view, (i, at) -> values[(int) i] = integer(view, at) != 0);
        return values;
    }

    static String[] strings(View view) {
        String[] values = new String[length(view, 1)];
        Offsets.forEach(view, (i, at) -> values[(int) i] = Elements.getString(view, view.dataType(), at));
        return values;
    }

    private static DataType partOf(View view) {
        return view.dataType().kind() == DataType.Kind.COMPLEX ? Numbers.partOf(view.dataType()) : view.dataType();
    }

    private static void forEachPart(View view, Offsets.Visitor visitor) {
        if (view.dataType().kind() != DataType.Kind.COMPLEX) {
            Offsets.forEach(view, visitor);
            return;
        }
        Offsets.forEach(view, (i, at) -> {
            visitor.visit(2 * i, at);
            visitor.visit(2 * i + 1, at + view.dataType().itemSize() / 2);
        });
    }

    private static long integer(View view, long at) {
        return Numbers.getLong(view.dataType(), view.memory(), at);
    }

    private static boolean isInteger(View view, int maxSize) {
        return switch (view.dataType().kind()) {
            case BOOL, INT, UINT, DATETIME, TIMEDELTA -> view.dataType().itemSize() <= maxSize;
            default -> false;
        };
    }

    private static void copy(View view, MemorySegment array) {
        Copy.between(view, View.over(view.dataType(), array, view.extents()));
    }

    private static int length(View view, int perElement) {
        long length = Shapes.byteSize(view.extents(), perElement);
        if (length > MAX_LENGTH) {
            throw new IllegalArgumentException(view + " is too large for a Java array; use segment() or a view");
        }
        return (int) length;
    }

    private static void expect(boolean fits, View view, String element) {
        if (!fits) {
            throw new IllegalArgumentException("a " + element + "[] cannot hold " + view.dataType() + " elements");
        }
    }
}
