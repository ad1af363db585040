package io.zarrjet.ome.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.json.JsonReader;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.PixelSizes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultiscaleTest {
    private static final Multiscale IMAGE = new Multiscale(
            "scan",
            List.of(ImageAxis.named("y", "micrometer"), ImageAxis.named("x", null)),
            List.of(
                    ImageLevel.of("0", new double[] {2, 3}),
                    ImageLevel.of("1", new double[] {4, 6}, new double[] {1, 1.5})),
            List.of(new ImageChannel("DAPI", "0000FF", new ImageChannel.DisplayRange(0, 255, 3, 99))),
            "mean",
            true);

    private static Map<String, Object> json(String text) {
        return JsonReader.object(text.replace('\'', '"').getBytes(UTF_8));
    }

    @Test
    void eachFormatGetsItsVersionAndReadsBack() {
        assertThat(IMAGE.attributes(3)).containsOnlyKeys("ome");
        assertThat(IMAGE.attributes(3).toString()).containsOnlyOnce("version").contains("version=0.5");
        assertThat(IMAGE.attributes(2)).containsOnlyKeys("multiscales", "omero", "image-label");
        assertThat(IMAGE.attributes(2).get("multiscales").toString()).contains("version=0.4");
        assertThat(Multiscale.of(IMAGE.attributes(2))).isEqualTo(IMAGE);
        assertThat(Multiscale.of(IMAGE.attributes(3))).isEqualTo(IMAGE);
    }

    @Test
    void oldVersionsHaveFiveAxesOrNamesAndNoScales() {
        Multiscale first = Multiscale.of(json("{'multiscales':[{'version':'0.1','datasets':[{'path':'0'}]}]}"));
        assertThat(first.dimensionNames()).containsExactly("t", "c", "z", "y", "x");
        assertThat(first.levels().getFirst().scale()).isEmpty();
        Multiscale third = Multiscale.of(json("{'multiscales':[{'axes':['c','y','x'],'datasets':[{'path':'0'}]}]}"));
        assertThat(third.axes()).extracting(ImageAxis::type).containsExactly("channel", "space", "space");
        assertThat(Multiscale.of(json("{'title':'none'}"))).isNull();
    }

    @Test
    void theImagesOwnTransformationComesAfterEachLevels() {
        Multiscale image = Multiscale.of(json("""
                {'multiscales':[{'axes':['y','x'],
                 'coordinateTransformations':[{'type':'scale','scale':[10,1]},{'type':'translation','translation':[5,7]}],
                 'datasets':[{'path':'a','coordinateTransformations':
                  [{'type':'scale','scale':[2,3]},{'type':'translation','translation':[1,2]}]}]}]}"""));
        assertThat(image.levels()).containsExactly(ImageLevel.of("a", new double[] {20, 3}, new double[] {15, 9}));
    }

    @Test
    void aMalformedImageIsNamed() {
        assertThatThrownBy(() -> Multiscale.of(json("{'multiscales':[{'datasets':[{'path':0}]}]}")))
                .isInstanceOf(InvalidMetadataException.class)
                .hasMessage("a dataset's path must be a string, but is 0");
    }

    @ParameterizedTest
    @CsvSource({"x x,repeat", "c x,2 or 3 axes", "y x c,order", "c q y x,one other", "z y x,2 scales for 3 axes"})
    void anInvalidImageIsNotWritten(String names, String fault) {
        List<ImageAxis> axes = Stream.of(names.split(" ", -1))
                .map(name -> ImageAxis.named(name, null))
                .toList();
        assertThatThrownBy(() -> new Multiscale(null, axes, IMAGE.levels(), List.of(), null, false).attributes(3))
                .hasMessageContaining(fault);
    }

    @Test
    void aLabelIsListedOnceBesideWhatWasThere() {
        assertThat(new OmeGroup(Map.of()).withLabel("a", 3))
                .isEqualTo(json("{'ome':{'version':'0.5','labels':['a']}}"));
        assertThat(new OmeGroup(json("{'by':'me','labels':['a','b']}")).withLabel("a", 2))
                .isEqualTo(json("{'by':'me','labels':['a','b']}"));
    }

    @ParameterizedTest
    @CsvSource({"um,micrometer", "microns,micrometer", "nanometres,nanometer", "ms,millisecond", "pixel,", "Hz,Hz"})
    void unitsGetTheirFullNames(String given, String name) {
        assertThat(PixelSizes.unitOf(given)).isEqualTo(name);
    }

    @Test
    void aCalibrationReadsBack() {
        Calibration known = new Calibration(
                Map.of("x", new Calibration.PixelSize(0.25, "micrometer")), List.of(new ImageChannel("DAPI", null)));
        assertThat(Calibration.of(known.attributes())).isEqualTo(known);
        assertThat(Calibration.NONE.attributes()).isEmpty();
    }
}
