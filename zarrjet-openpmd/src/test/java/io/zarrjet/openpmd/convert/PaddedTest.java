package io.zarrjet.openpmd.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.openpmd.tree.Constant;
import io.zarrjet.store.Store;
import org.junit.jupiter.api.Test;

class PaddedTest {
    @Test
    void thePaddingIsTheDatasetsOwnFillValue() {
        Padded padded =
                new Padded(new Constant("x", NdArray.scalar(DataType.INT32, -7), new long[] {1}), new long[] {3});
        ZarrArray array = Zarr.newArrayLike(padded).create(Store.memory());
        array.write(padded);
        assertThat(array.read().toIntArray()).containsExactly(-7, -7, -7);
    }
}
