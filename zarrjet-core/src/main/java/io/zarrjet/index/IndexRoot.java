package io.zarrjet.index;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.Work;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The file that says how an index is laid out, and sums each page up, so that most pages need not be read.
///
/// @param shape the array's, when the index was made
/// @param pages those that have a stored value, in C order
@SuppressWarnings("ArrayRecordComponent")
record IndexRoot(IndexLayout layout, long[] shape, NavigableMap<long[], PageOutline> pages) {
    /// A statement about the array and not about the page's file, so that it holds whatever happens to that.
    ///
    /// @param digest the sum of the tokens of the stored values that the bounds are of
    record PageOutline(long digest, ValueBounds bounds) {}

    static String key(StoredArray array) {
        return IndexLayout.folder(array).concat("root");
    }

    /// The root, or null if the array has no index.
    ///
    /// @throws io.zarrjet.io.ZarrException if it cannot be read, is damaged, or is not of this array
    static @Nullable IndexRoot read(StoredArray array, Work work) {
        String key = key(array);
        ByteBuffer body = IndexFiles.read(array, key, work);
        if (body == null) {
            return null;
        }
        try {
            long encoding = body.getLong();
            int rank = body.getInt();
            int marks = body.getInt();
            if (rank != array.shape().length || !Ordinals.suit(array.metadata().type())) {
                throw IndexFiles.foreign(array, key);
            }
            long[] shape = longs(body, rank);
            long[] pageShape = longs(body, rank);
            if (Arrays.stream(pageShape).anyMatch(extent -> extent < 1)) {
                throw IndexFiles.malformed(array, key);
            }
            Ordinals ordinals = new Ordinals(array.metadata().type());
            IndexLayout layout = new IndexLayout(
                    array,
                    pageShape,
                    Arrays.stream(longs(body, marks)).map(ordinals::ofBits).toArray());
            if (layout.encoding != encoding) {
                throw IndexFiles.foreign(array, key);
            }
            if (Shapes.cappedSize(pageShape) > Math.max(1, IndexLayout.PAGE_CHUNKS / layout.chunksPerValue)) {
                throw IndexFiles.malformed(array, key);
            }
            return new IndexRoot(layout, shape, pages(body, layout));
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw IndexFiles.malformed(array, key);
        }
    }

    private static NavigableMap<long[], PageOutline> pages(ByteBuffer body, IndexLayout layout) {
        NavigableMap<long[], PageOutline> pages = new TreeMap<>(Arrays::compare);
        while (body.hasRemaining()) {
            long[] page = longs(body, layout.pageShape.length);
            for (int axis = 0; axis < page.length; axis++) {
                if (page[axis] < 0 || page[axis] >= Long.MAX_VALUE / layout.pageShape[axis]) {
                    throw IndexFiles.malformed(layout.array, key(layout.array));
                }
            }
            pages.put(page, new PageOutline(body.getLong(), ValueBounds.read(body, body.position(), layout.ordinals)));
            body.position(body.position() + ValueBounds.BYTES);
        }
        return pages;
    }

    private static long[] longs(ByteBuffer body, int count) {
        if (count < 0 || count > body.remaining() / 8) {
            throw new BufferUnderflowException();
        }
        long[] numbers = new long[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = body.getLong();
        }
        return numbers;
    }

    /// Whether two roots say the same.
    boolean isLike(IndexRoot other) {
        return Arrays.equals(encode().array(), other.encode().array());
    }

    void write(Work work) {
        IndexFiles.write(layout.array, key(layout.array), encode(), work);
    }

    private ByteBuffer encode() {
        ByteBuffer file = IndexFiles.start(16
                + 8L * (2L * shape.length + layout.marks.length)
                + pages.size() * (8L * shape.length + 8 + ValueBounds.BYTES));
        file.putLong(layout.encoding).putInt(shape.length).putInt(layout.marks.length);
        Arrays.stream(shape).forEach(file::putLong);
        Arrays.stream(layout.pageShape).forEach(file::putLong);
        Arrays.stream(layout.marks).map(layout.ordinals::bits).forEach(file::putLong);
        pages.forEach((page, outline) -> {
            Arrays.stream(page).forEach(file::putLong);
            outline.bounds.write(file.putLong(outline.digest), layout.ordinals);
        });
        return file;
    }
}
