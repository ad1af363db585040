package io.zarrjet.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Arrays with known values, and ways to look at a store.
final class Fixtures {
    static final CopyOptions KEEP = CopyOptions.defaults();
    static final long MIB = 1 << 20;

    private Fixtures() {}

    /// int32 values that differ from each other and from the fill values of the tests.
    static NdArray ramp(long... shape) {
        int[] values = new int[(int) Region.ofShape(shape).size()];
        Arrays.setAll(values, i -> 100 + i);
        return NdArray.of(values).reshape(shape);
    }

    static ZarrArray filled(ArrayBuilder builder, Store store) {
        ZarrArray array = builder.create(store);
        array.write(ramp(array.shape()));
        return array;
    }

    static ArrayBuilder ints(long... shape) {
        return Zarr.newArray(DataType.INT32, shape).fillValue(7);
    }

    static ZarrArray copy(ZarrNode source, CopyOptions options) {
        Store store = Store.memory();
        copy(source, store, options);
        return Zarr.openArray(store);
    }

    static CopyPlan copy(ZarrNode source, Store destination, CopyOptions options) {
        try (ZarrCopy copy = ZarrCopy.open(source, destination, options)) {
            copy.run();
            assertThat(copy.counters().scratchBytes()).isZero();
            assertThat(copy.counters().peakScratchBytes()).isLessThanOrEqualTo(options.maxMemory());
            assertThat(keys(destination)).noneMatch(key -> key.contains(".zarrjet-"));
            return copy.plan();
        }
    }

    static void copy(Path source, Path destination, CopyOptions options) {
        try (ZarrCopy copy = ZarrCopy.open(source.toString(), destination.toString(), options)) {
            copy.run();
        }
    }

    static CopyPlan.Method method(CopyPlan plan) {
        return plan.arrays().getFirst().method();
    }

    static void assertSame(NdArray actual, NdArray expected) {
        assertThat(actual.shape()).isEqualTo(expected.shape());
        assertThat(Arrays.mismatch(actual.toByteArray(), expected.toByteArray()))
                .isEqualTo(-1);
    }

    static List<String> keys(Store store) {
        try (Stream<Store.Entry> entries = store.list("", true)) {
            return entries.map(Store.Entry::key).sorted().toList();
        }
    }

    static byte[] bytes(Snapshot snapshot) {
        try (snapshot) {
            return snapshot.toByteArray();
        }
    }

    /// The smallest limit that the planner names.
    static long leastMemory(ZarrNode source, Store destination, CopyOptions options) {
        try {
            ZarrCopy.open(source, destination, options.withMaxMemory(1)).close();
            return MIB;
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("the smallest that works is");
            return MIB * Long.parseLong(e.getMessage().replaceAll(".* (\\d+)M$", "$1"));
        }
    }
}
