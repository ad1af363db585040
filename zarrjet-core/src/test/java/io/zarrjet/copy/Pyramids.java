package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.store.Store;
import java.util.Arrays;
import java.util.List;

/// Ways to ask for a pyramid, and to check one.
final class Pyramids {
    static final PyramidOptions AUTO = PyramidOptions.defaults();

    private Pyramids() {}

    static CopyOptions options(PyramidOptions pyramid) {
        return CopyOptions.defaults().withPyramid(pyramid);
    }

    static ZarrGroup make(SourceNode source, CopyOptions options) {
        Store store = Store.memory();
        try (ZarrCopy copy = ZarrCopy.open(source, store, options)) {
            copy.run();
        }
        return Zarr.openGroup(store);
    }

    static Multiscale imageOf(ZarrGroup group) {
        return Multiscale.of(group.attributes());
    }

    /// Each level must be the view of the one before, by the factors that the scales give.
    static void assertLevels(ZarrGroup group, NdArray full, Downsampling method) {
        Multiscale image = imageOf(group);
        assertThat(image.faults()).isEmpty();
        List<ImageLevel> levels = image.levels();
        NdArray expected = full;
        for (int level = 0; level < levels.size(); level++) {
            if (level > 0) {
                List<Double> finer = levels.get(level - 1).scale();
                List<Double> scale = levels.get(level).scale();
                long[] factors = new long[full.rank()];
                Arrays.setAll(factors, axis -> Math.round(scale.get(axis) / finer.get(axis)));
                ArraySource view = method.view(expected, factors);
                expected = NdArray.allocate(full.dataType(), view.shape());
                view.readInto(Region.ofShape(view.shape()), expected);
            }
            assertSame(group.array(levels.get(level).path()).read(), expected);
        }
    }
}
