package io.zarrjet.copy;

import static io.zarrjet.copy.Pyramids.AUTO;
import static io.zarrjet.copy.Pyramids.imageOf;
import static io.zarrjet.copy.Pyramids.make;
import static io.zarrjet.copy.Pyramids.options;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.NdArray;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/// Coarser levels hold no value that the source would call false.
class PyramidMeaningTest {
    static final List<Map<String, Object>> NOT_TO_AVERAGE = List.of(
            Map.of("_FillValue", -999),
            Map.of("missing_value", List.of(-999)),
            Map.of("_Unsigned", "true"),
            Map.of("tiff", Map.of("gdal_nodata", "-999")));
    private static final NdArray VALUES = NdArray.of(new int[] {10, -999, 10, 19}, 2, 2);
    private static final CopyOptions TWO_LEVELS = options(AUTO.withLevels(2));

    private static SourceNode source(Map<String, Object> attributes) {
        return new SourceNode.Array(VALUES, attributes, List.of("y", "x"));
    }

    private static int[] coarser(ZarrGroup image) {
        return image.array("1").read().toIntArray();
    }

    @ParameterizedTest
    @FieldSource("NOT_TO_AVERAGE")
    void marksAreAveragedOnlyOnRequestAndWithAWarning(Map<String, Object> attributes) {
        assertThat(coarser(make(source(attributes), TWO_LEVELS))).containsExactly(10);
        CopyOptions mean = options(AUTO.withLevels(2).withMethod(Downsampling.MEAN));
        try (ZarrCopy copy = ZarrCopy.open(source(attributes), Store.memory(), mean)) {
            assertThat(copy.warnings()).singleElement().asString().contains("the mean does not heed");
        }
    }

    @Test
    void inVersion2OnlyAFillValueOtherThanZeroIsAMark() {
        for (int fill : new int[] {0, -999}) {
            ZarrArray array = Zarr.newArray(DataType.INT32, 2, 2)
                    .zarrFormat(2)
                    .fillValue(fill)
                    .dimensionNames("y", "x")
                    .create(Store.memory());
            array.write(VALUES);
            assertThat(coarser(make(SourceNode.of(array), TWO_LEVELS))).containsExactly(fill == 0 ? -240 : 10);
        }
    }

    @Test
    void everyLevelIsUnpackedAlike() {
        ZarrGroup image = make(source(Map.of("scale_factor", 0.5, "note", "raw")), TWO_LEVELS);
        assertThat(coarser(image)).containsExactly(-240);
        assertThat(image.array("1").attributes()).isEqualTo(Map.of("scale_factor", 0.5));
    }

    @Test
    void aLabelImageStaysOneWithItsPropertiesAndAttributes() {
        ZarrGroup labels = Zarr.openGroup(
                make(source(Map.of()), options(AUTO.withLevels(1))).store(), ZarrOptions.readWrite());
        List<?> properties = List.of(Map.of("label-value", 10L, "kind", "nucleus"));
        Map<String, Object> members = new OmeGroup(labels.attributes()).members();
        members.put("image-label", Map.of("properties", properties));
        labels.updateAttributes(OmeGroup.attributesOf(members, 3));
        labels.updateAttributes(Map.of("model", "cyto3"));

        ZarrGroup image = make(SourceNode.of(labels), TWO_LEVELS);
        assertThat(coarser(image)).containsExactly(10);
        assertThat(imageOf(image).isLabel()).isTrue();
        assertThat(image.attributes()).containsEntry("model", "cyto3");
        Map<?, ?> described = (Map<?, ?>) new OmeGroup(image.attributes()).get("image-label");
        assertThat(described.get("properties")).isEqualTo(properties);
        assertThat((List<?>) described.get("colors")).hasSize(3);
    }

    @Test
    void theXmlThatAnImageLeavesBehindIsNamed() {
        Store store = Store.memory();
        Zarr.createGroup(store).updateAttributes(OmeGroup.attributesOf(Map.of("bioformats2raw.layout", 3), 3));
        try (ZarrCopy copy = ZarrCopy.open(source(Map.of()), new ChildStore(store, "0"), TWO_LEVELS)) {
            copy.run();
        }
        store.put("OME/METADATA.ome.xml", ByteSource.of(new byte[1]), Condition.ALWAYS);
        try (ZarrCopy copy = ZarrCopy.open(Zarr.openGroup(store), Store.memory(), TWO_LEVELS)) {
            assertThat(copy.warnings()).singleElement().asString().endsWith("and not \"OME/METADATA.ome.xml\"");
        }
    }
}
