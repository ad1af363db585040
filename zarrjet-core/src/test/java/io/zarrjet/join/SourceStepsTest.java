package io.zarrjet.join;

import static io.zarrjet.join.Months.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.dataset.SourceSteps;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceStepsTest {
    @TempDir
    Path folder;

    private List<String> copy(String from, SourceRecipe.Step step, String to) {
        return Months.copy(SourceRecipe.of(folder.resolve(from).toString()).then(step), folder.resolve(to));
    }

    @Test
    void chosenVariablesBringWhatPlacesThem() {
        ZarrGroup all = Months.write(folder.resolve("all"), 0, 4, false, 3);
        ZarrGroup sea = all.createGroup("sea");
        NdArray two = NdArray.of(new int[] {1, 2}, 2);
        Months.add(sea, "salt", two, Map.of("cell_measures", "area: cells", "coordinates", "absent"), "lat");
        for (String name : List.of("cells", "area")) {
            Months.add(all, name, two, Map.of(), "lat");
        }
        Months.add(sea, "ice", two, Map.of(), "lat");

        copy("all", SourceSteps.keeping(List.of("t2m")), "air");
        copy("all", SourceSteps.keeping(List.of("sea/salt")), "salt");

        assertThat(Zarr.openGroup(folder.resolve("air")).childNames()).containsExactly("edges", "lat", "t2m", "time");
        assertThat(Zarr.openGroup(folder.resolve("salt")).walk()).containsOnlyKeys("cells", "lat", "sea", "sea/salt");
        assertThatThrownBy(() -> copy("all", SourceSteps.keeping(List.of("T2M")), "none"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("\"T2M\"", "t2m, time");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aCastKeepsCoordinatesAndWhatIsMissing(int format) {
        Months.write(folder.resolve("all"), 0, 4, false, format).close();

        assertThat(copy("all", SourceSteps.casting(DataType.FLOAT32), "single")).isEmpty();

        assertThat(Months.read(folder.resolve("single"), WRITE, 4)).isEqualTo(Months.expected(4));
        ZarrGroup single = Zarr.openGroup(folder.resolve("single"));
        assertThat(single.childNames().stream().map(name -> single.array(name).dataType()))
                .containsExactly(DataType.INT32, DataType.FLOAT64, DataType.FLOAT32, DataType.INT32);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aClippedMarkIsNamedAndMasksNothingElse(int format) {
        Months.write(folder.resolve("all"), 0, 4, false, format).close();

        assertThatThrownBy(() -> copy("all", SourceSteps.casting(DataType.UINT8), "none"))
                .hasMessageContainingAll("t2m", "1] is -9999");
        assertThat(copy("all", SourceSteps.castingClipped(DataType.UINT8), "bytes"))
                .singleElement()
                .asString()
                .contains("cannot hold -9999");
        assertThat(Months.read(folder.resolve("bytes"), WRITE, 1).getFirst()).endsWith(" 270.0 270.0");
    }

    @Test
    void unsignedBytesAreCastAsWhatTheyMean() {
        Months.add(
                Zarr.createGroup(folder.resolve("all"), WRITE),
                "cloud",
                NdArray.of(new byte[] {1, -56, -1}, 3),
                Map.of("_Unsigned", "true", "_FillValue", -1),
                "x");

        copy("all/cloud", SourceSteps.casting(DataType.INT16), "wide");

        ZarrArray wide = Zarr.openArray(folder.resolve("wide"));
        assertThat(wide.read().toIntArray()).containsExactly(1, 200, 255);
        assertThat(wide.attributes()).isEqualTo(Map.of("_FillValue", 255L));
    }
}
