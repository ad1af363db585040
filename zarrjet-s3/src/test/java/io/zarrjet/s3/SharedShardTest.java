package io.zarrjet.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("s3")
class SharedShardTest {
    private static final int WRITERS = 8;
    private static final int ROUNDS = 4;
    private static final int INNER = 100;

    @Test
    void eightWritersOnOneShardLoseNothing() {
        String url = TestBucket.newUrl();
        ZarrOptions options = ZarrOptions.readWrite().withStore(TestBucket.options());
        int[] values = new Random(8).ints(WRITERS * ROUNDS * INNER).toArray();
        AtomicInteger refusals = new AtomicInteger();
        try (ZarrArray shared = Zarr.newArray(DataType.INT32, values.length)
                .chunks(INNER)
                .shards(values.length)
                .fillValue(-1)
                .options(options)
                .create(url)) {
            CountDownLatch allHaveRead = new CountDownLatch(WRITERS);
            StoreContract.inParallel(WRITERS, writer -> {
                ZarrArray array = Zarr.openArray(asStranger(shared.store(), writer, allHaveRead, refusals), options);
                // Half an inner chunk at a time, so that writers share those too.
                for (int from = writer * INNER / 2; from < values.length; from += WRITERS * INNER / 2) {
                    int to = from + INNER / 2;
                    array.write(from + ":" + to, NdArray.of(Arrays.copyOfRange(values, from, to), to - from));
                }
            });
            assertThat(shared.read().toIntArray()).isEqualTo(values);
            assertThat(refusals.get()).isGreaterThanOrEqualTo(WRITERS - 1);
        }
    }

    /// Writers in one process would queue up. In a scope of its own each is like a process of its own, and only the
    /// server's conditions keep them apart. Their first puts wait for each other, so that they are sure to clash.
    private static Store asStranger(Store store, int writer, CountDownLatch allHaveRead, AtomicInteger refusals) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    switch (method.getName()) {
                        case "cacheScope" -> {
                            return "writer " + writer;
                        }
                        case "upload" -> {
                            return java.lang.reflect.InvocationHandler.invokeDefault(self, method, arguments);
                        }
                        case "put" -> {
                            allHaveRead.countDown();
                            assertThat(allHaveRead.await(1, TimeUnit.MINUTES)).isTrue();
                        }
                        default -> {}
                    }
                    try {
                        Object result = method.invoke(store, arguments);
                        refusals.addAndGet(method.getName().equals("put") && result.equals(false) ? 1 : 0);
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
