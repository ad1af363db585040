package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.ramp;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.Calibration.PixelSize;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlicedCalibrationTest {
    private static final ImageChannel DAPI = new ImageChannel("DAPI", "0000FF");
    private static final ImageChannel GFP = new ImageChannel("GFP", null);
    private static final Calibration WHOLE = new Calibration(Map.of("z", size(2), "x", size(0.5)), List.of(DAPI, GFP));

    private static PixelSize size(double size) {
        return new PixelSize(size, "micrometer");
    }

    private static Calibration sliced(String slice) {
        Store store = Store.memory();
        SourceNode source = new SourceNode.Array(ramp(9, 2, 7), WHOLE.attributes(), List.of("z", "c", "x"));
        try (ZarrCopy copy = ZarrCopy.open(source, store, CopyOptions.defaults().withSlice(slice))) {
            copy.run();
        }
        return Calibration.of(Zarr.open(store).attributes());
    }

    @Test
    void pixelSizesAndChannelsFollowASlice() {
        assertThat(sliced("z=2:5")).isEqualTo(WHOLE);
        assertThat(sliced("z=::3,c=[1,0],x=[0,2,4]"))
                .isEqualTo(new Calibration(Map.of("z", size(6), "x", size(1)), List.of(GFP, DAPI)));
        assertThat(sliced("z=[0,1,5],c=1")).isEqualTo(new Calibration(Map.of("x", size(0.5)), List.of(GFP)));
    }
}
