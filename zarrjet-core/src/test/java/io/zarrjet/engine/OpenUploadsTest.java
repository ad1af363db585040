package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayAppender;
import io.zarrjet.ArrayBuilder;
import io.zarrjet.ArrayWriter;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteRange;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.Upload;
import io.zarrjet.testing.ForwardingUpload;
import io.zarrjet.work.OpenFiles;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Writers that cross more shards than the process keeps uploads open for.
class OpenUploadsTest {
    private static final int WIDTH = 4 * (OpenFiles.SHARE + 100);

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    private Store counting() {
        return new ForwardingStore(Store.memory()) {
            @Override
            public Upload upload(String key) {
                Upload upload = super.upload(key);
                peak.accumulateAndGet(open.incrementAndGet(), Math::max);
                return new ForwardingUpload(upload) {
                    @Override
                    public void close() {
                        super.close();
                        open.decrementAndGet();
                    }
                };
            }
        };
    }

    private static NdArray row(int number) {
        int[] values = new int[WIDTH];
        Arrays.setAll(values, i -> 1 + number * WIDTH + i);
        return NdArray.of(values);
    }

    private static byte[] stored(Store store, String key) {
        try (Snapshot value = Objects.requireNonNull(store.open(key, ByteRange.ALL))) {
            return value.toByteArray();
        }
    }

    /// The third row leaves its shards incomplete, so that they are merged when the writers close.
    @ParameterizedTest
    @CsvSource({"START,1", "END,1", "START,100000000"})
    void twoWritersShareFewUploadsAndStoreTheSameBytes(ArrayBuilder.IndexLocation index, long budget) {
        ArrayBuilder layout = Zarr.newArray(DataType.INT32, 4, WIDTH)
                .chunks(1, 2)
                .shards(2, 4)
                .indexLocation(index)
                .options(ZarrOptions.readWrite().withMemoryBudget(budget));
        Store expected = Store.memory();
        Store written = counting();
        Store appended = counting();
        ZarrArray plain = layout.create(expected);
        ZarrArray array = layout.create(written);
        try (ArrayWriter writer = array.writer();
                ArrayAppender appender = layout.shape(0, WIDTH).create(appended).appender(0)) {
            for (int i = 0; i < 3; i++) {
                plain.write(i + "", row(i));
                writer.write(i + "", row(i));
                appender.append(row(i));
            }
        }
        assertThat(peak.get())
                .isBetween(2, OpenFiles.SHARE + Runtime.getRuntime().availableProcessors());
        assertThat(open).hasValue(0);
        assertThat(array.counters().storeWrites()).isEqualTo(WIDTH / 2);
        assertThat(array.counters().scratchBytes()).isZero();
        for (int shard = 0; shard < WIDTH / 2; shard++) {
            String key = "c/" + shard % 2 + "/" + shard / 2;
            assertThat(stored(written, key)).isEqualTo(stored(expected, key)).isEqualTo(stored(appended, key));
        }
    }
}
