package io.zarrjet.spark.sql;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// One column's decoded elements in one block, in C order.
///
/// @param data an array of the Java type that Spark reads for the column; for a struct a `ColumnValues[]` of its
/// members;
///     for an array a [Lists]
/// @param nulls which elements are null, or null if none is
record ColumnValues(Object data, boolean @Nullable [] nulls) {
    /// Lists of one length, end to end.
    record Lists(ColumnValues items, int length) {}

    static ColumnValues of(Object data) {
        return new ColumnValues(data, null);
    }

    static boolean @Nullable [] where(int size, IntPredicate isNull) {
        boolean[] nulls = null;
        for (int i = 0; i < size; i++) {
            if (isNull.test(i)) {
                nulls = nulls == null ? new boolean[size] : nulls;
                nulls[i] = true;
            }
        }
        return nulls;
    }
}
