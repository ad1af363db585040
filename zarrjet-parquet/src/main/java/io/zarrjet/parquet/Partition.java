package io.zarrjet.parquet;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.schema.ColumnSchema;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.external.Target;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.Snapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The rows of one Parquet file. A row has bytes in `raw`, or a `path` with an `offset` and a `size`, or neither for
/// an absent chunk. An offset and a size of 0 mean all of the file.
final class Partition {
    private static final int MAX_FILE_BYTES = 1 << 30;
    private static final int OBJECT_BYTES = 48;

    /// Hardwood reports its choice of instructions on standard error. A logger that nobody holds loses its level.
    private static final Logger NOTICES = Logger.getLogger("dev.hardwood.internal.encoding.simd");

    static {
        NOTICES.setLevel(Level.WARNING);
    }

    private final Targets targets;
    /// A path, bytes or null.
    private final @Nullable Object[] values;
    private final long[] offsets;
    private final long[] sizes;
    private long bytes;

    private Partition(Targets targets, int rows) {
        this.targets = targets;
        values = new Object[rows];
        offsets = new long[rows];
        sizes = new long[rows];
        bytes = 24L * rows;
    }

    /// @param rows those that the array's shape calls for. The file may have more.
    static Partition read(ParquetChunks.Shared set, String key, int rows) {
        byte[] file;
        try (Snapshot found = set.folder().open(key, ByteRange.ALL)) {
            if (found == null) {
                set.absent().noteAbsent(key);
                return new Partition(set.targets(), 0);
            } else if (found.size() > MAX_FILE_BYTES) {
                throw new UnsupportedFeatureException("the file passes the limit of 1 GiB")
                        .at(set.folder().locate(key));
            }
            file = found.toByteArray();
        }
        try (ParquetFileReader parquet = ParquetFileReader.open(InputFile.of(ByteBuffer.wrap(file)));
                RowReader reader = parquet.rowReader()) {
            Partition partition = new Partition(set.targets(), rows);
            partition.fill(reader, parquet.getFileSchema().getColumns());
            return partition;
        } catch (IOException | RuntimeException e) {
            throw new CorruptDataException("cannot read the references: " + e.getMessage(), e)
                    .at(set.folder().locate(key));
        }
    }

    private void fill(RowReader reader, List<ColumnSchema> columns) {
        List<String> names = columns.stream().map(ColumnSchema::name).toList();
        int path = names.indexOf("path");
        int offset = names.indexOf("offset");
        int size = names.indexOf("size");
        int raw = names.indexOf("raw");
        if (path < 0 ? raw < 0 : offset < 0 || size < 0) {
            throw new IllegalArgumentException("the columns are " + names + ", not path, offset, size and raw");
        }
        Map<String, String> paths = new HashMap<>();
        for (int row = 0; row < values.length; row++) {
            if (!reader.hasNext()) {
                throw new IllegalArgumentException("there are " + row + " rows, but " + values.length + " chunks");
            }
            reader.next();
            if (raw >= 0 && !reader.isNull(raw)) {
                byte[] inline = reader.getBinary(raw);
                values[row] = inline;
                bytes += OBJECT_BYTES + inline.length;
            } else if (path >= 0 && !reader.isNull(path)) {
                values[row] = paths.computeIfAbsent(reader.getString(path), this::weighed);
                offsets[row] = reader.getLong(offset);
                sizes[row] = reader.getLong(size);
                if (!Reference.InTarget.isRange(offsets[row], sizes[row])) {
                    throw new IllegalArgumentException("row " + row + " has a negative offset or size");
                }
            }
        }
    }

    private String weighed(String path) {
        bytes += OBJECT_BYTES + path.length();
        return path;
    }

    int rows() {
        return values.length;
    }

    long bytes() {
        return bytes;
    }

    boolean has(int row) {
        return row < values.length && values[row] != null;
    }

    @Nullable
    Reference find(int row) {
        Object value = has(row) ? values[row] : null;
        if (value instanceof String path) {
            boolean whole = offsets[row] == 0 && sizes[row] == 0;
            return new Reference.InTarget(targets.at(path), offsets[row], whole ? Target.WHOLE : sizes[row]);
        }
        return value instanceof byte[] inline ? new Reference.Inline(ByteSource.of(inline)) : null;
    }
}
