package io.zarrjet.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.DataType;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.ValuePlacements;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SharedChunksTest {
    private static final int CHUNKS = 64;

    private record Place(ByteSource file, long offset, long length) implements ValuePlacements.Placement {
        @Override
        public ByteSource value(ByteSource range) {
            return range;
        }
    }

    @Test
    void equalArraysAreEqualThoughOnlyOneMergesItsRequests() {
        byte[] ones = new byte[2 * CHUNKS];
        Arrays.fill(ones, (byte) 1);
        ByteSource file = ByteSource.of(ones);
        ZarrArray near = placedIn(file, Set.of(), StoreTraits.local());
        ZarrArray far = placedIn(file, Set.of(0, 9), StoreTraits.remote(32, 1024));

        assertThat(Difference.first(near, far)).isNull();
        assertThat(Difference.first(far, near)).isNull();
    }

    /// An array of ones, whose chunks lie in the first half of a file unless they are moved.
    private static ZarrArray placedIn(ByteSource file, Set<Integer> moved, StoreTraits traits) {
        Store store = Store.memory();
        Zarr.newArray(DataType.INT8, CHUNKS)
                .chunks(1)
                .compressor(Compressor.none())
                .create(store)
                .fill(":", 1);
        return Zarr.openArray(new ForwardingStore(store) {
            @Override
            public StoreTraits traits() {
                return traits.withListable(true);
            }

            @Override
            public ValuePlacements placements() {
                return key -> {
                    int chunk = Integer.parseInt(key.substring("c/".length()));
                    return new Place(file, moved.contains(chunk) ? CHUNKS + chunk : chunk, 1);
                };
            }
        });
    }
}
