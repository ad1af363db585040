package io.zarrjet.search;

import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrArray;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.index.IndexAudit;
import io.zarrjet.index.IndexUpdate;
import io.zarrjet.index.Ordinals;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;

/// The least and the greatest value of each chunk of an array, with its sum and its count of missing values, kept
/// in the array's folder. A [Search] then reads only the chunks that can hold a hit.
///
/// Any program may go on writing to the array: a search notices what has changed, and reads that.
public final class ChunkIndex {
    private ChunkIndex() {}

    /// Whether arrays of a type can be indexed and searched: integers, real numbers and bool.
    public static boolean supports(DataType type) {
        return Ordinals.suit(type);
    }

    /// Makes an array's index, or brings it up to date by reading what has changed. It replaces one that is damaged
    /// or of another array. If it is cut short, the next call keeps most of its work.
    ///
    /// @throws IllegalArgumentException unless it [#supports] the array's type
    /// @throws IllegalStateException if the array was opened for reading only
    /// @throws io.zarrjet.io.ZarrException if a chunk is damaged, or the store cannot be listed and written
    public static Update update(ZarrArray array) {
        return update(array, (_, _) -> {});
    }

    /// As [#update(ZarrArray)]. Progress counts shards, or chunks where there are none.
    public static Update update(ZarrArray array, ProgressListener listener) {
        if (!supports(array.dataType())) {
            throw new IllegalArgumentException(array.location() + ": " + array.dataType()
                    + " elements cannot be indexed; that needs integers, real numbers or bool, such as uint16");
        }
        checkChangeable(array);
        return new Update(IndexUpdate.run(array, listener));
    }

    /// Deletes an array's index, if it has one. It refuses an array as [#update(ZarrArray)] does, but for its type.
    public static void delete(ZarrArray array) {
        checkChangeable(array);
        IndexAudit.remove(StoredSelection.arrayOf(array));
    }

    private static void checkChangeable(ZarrArray array) {
        if (!array.options().writable()) {
            throw new IllegalStateException(
                    array.location() + " is open for reading only; use ZarrOptions.readWrite()");
        }
        if (!array.store().traits().isWritable() || !array.store().traits().isListable()) {
            throw new UnsupportedFeatureException("a chunk index needs a store that can be written and listed")
                    .at(array.location());
        }
    }

    /// What one [#update] did. Immutable.
    public static final class Update {
        private final IndexUpdate.Outcome outcome;

        private Update(IndexUpdate.Outcome outcome) {
            this.outcome = outcome;
        }

        /// How many shards the array has stored, or chunks where there are none.
        public long stored() {
            return outcome.stored();
        }

        /// How many of those were new or changed, and so were read.
        public long read() {
            return outcome.read();
        }

        /// How many of those the index cannot vouch for, because they changed meanwhile or the store gives no
        /// version. Every search reads them.
        public long unsettled() {
            return outcome.unknown();
        }

        @Override
        public String toString() {
            return stored() + " stored, " + read() + " read, " + unsettled() + " unsettled";
        }
    }
}
