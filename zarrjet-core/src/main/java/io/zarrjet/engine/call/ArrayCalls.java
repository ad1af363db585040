package io.zarrjet.engine.call;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.ThreadSharedView;
import io.zarrjet.engine.read.ArrayRead;
import io.zarrjet.engine.stream.SourceWrite;
import io.zarrjet.engine.write.ArrayWrite;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.lang.ref.Reference;
import java.util.Arrays;

/// Checks the arguments of a read or write against the array, and starts the right job.
public final class ArrayCalls {
    private ArrayCalls() {}

    public static NdArray read(StoredArray array, Selection selection, CallControl control) {
        Resolved resolved = Resolved.of(selection, array.shape());
        View result = View.allocateToOverwrite(array.metadata().type(), resolved.shape());
        try {
            read(array, resolved, result, control);
            return result.asResult();
        } catch (RuntimeException | Error e) {
            result.close();
            throw e;
        }
    }

    public static void read(StoredArray array, Resolved resolved, NdArray out, CallControl control) {
        View values = typed(array, out);
        if (!Arrays.equals(resolved.shape(), values.extents())) {
            throw new IllegalArgumentException(
                    "cannot read " + Arrays.toString(resolved.shape()) + " elements into " + out);
        }
        if (values.memory().isReadOnly()) {
            throw new IllegalArgumentException("cannot read into the read-only " + out);
        }
        control.expect(values.size());
        if (values.size() > 0) {
            values.recycle();
            View shared = ThreadSharedView.lend(values);
            try {
                new ArrayRead(array, array.reading(control, shared == null))
                        .run(resolved.bind(shared != null ? shared : values));
            } finally {
                Reference.reachabilityFence(values);
            }
        }
    }

    public static void write(StoredArray array, Selection selection, ArraySource source, CallControl control) {
        write(array, selection, source, control, -1);
    }

    /// @param growingAxis the axis of an append, or -1
    static void write(
            StoredArray array, Selection selection, ArraySource source, CallControl control, int growingAxis) {
        Resolved resolved = Resolved.of(selection, array.shape());
        checkType(array, source.dataType());
        long size = Shapes.size(resolved.shape());
        control.expect(size);
        if (!(source instanceof NdArray inMemory)) {
            if (!Arrays.equals(source.shape(), resolved.shape())) {
                throw new IllegalArgumentException("cannot write a source of shape " + Arrays.toString(source.shape())
                        + " to a selection of shape " + Arrays.toString(resolved.shape()));
            }
            if (size > 0) {
                Work work = array.writing(control, false);
                long most = SourceWrite.maxBlockBytes(work) / source.dataType().itemSize();
                new SourceWrite(array, resolved, JoinedChunks.of(source, array, most), work).run(growingAxis);
            }
            return;
        }
        View values = typed(array, inMemory).readAs(resolved.shape());
        if (size > 0) {
            View shared = ThreadSharedView.lend(values);
            Work work = array.writing(control, shared == null);
            try {
                (growingAxis >= 0 ? ArrayWrite.amidGrowth(array, work) : new ArrayWrite(array, work))
                        .run(resolved.bind(shared != null ? shared : values));
            } finally {
                Reference.reachabilityFence(values);
            }
        }
    }

    /// The values as the array's own type.
    public static View typed(StoredArray array, NdArray values) {
        checkType(array, values.dataType());
        return ((View) values).as(array.metadata().type());
    }

    public static void checkType(StoredArray array, DataType given) {
        DataType type = array.metadata().type();
        if (!Numbers.standsFor(given, type)) {
            throw new IllegalArgumentException(
                    array.store().locate(array.node().prefix()) + " holds " + type + " elements, not " + given);
        }
    }
}
