package io.zarrjet.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ZarrGroup;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Search;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinedDatasetTest {
    @TempDir
    Path folder;

    private static List<String> hits(Variable variable, String condition) {
        List<String> hits = new ArrayList<>();
        Search.of(variable, Criterion.parse(condition)).forEach(hit -> hits.add(hit.toString()));
        return hits;
    }

    @Test
    void aPatternOpensAsOneDatasetWhoseVariablesKnowOfItsGap() {
        Months.write(folder.resolve("a.zarr"), 6, 2, false, 3).close();
        Months.write(folder.resolve("b.zarr"), 0, 4, false, 3).close();
        try (Dataset all =
                Dataset.open(Concatenation.of(folder + "/*.zarr", "time").recipe())) {
            Variable t2m = all.variable("t2m")
                    .select("time=2020-01-04:2020-01-07,lat=10")
                    .decoded();
            assertThat(all.dimensions()).isEqualTo(Map.of("time", 6L, "lat", 2L, "side", 2L));
            assertThat(NdArray.read(t2m.values()).toDoubleArray()).containsExactly(273, 276);
            assertThat(t2m.warnings())
                    .isEqualTo(all.warnings())
                    .singleElement()
                    .asString()
                    .contains("has a gap");
        }
        assertThatThrownBy(() -> Dataset.open(SourceRecipe.of(folder + "/a.zarr/t2m")))
                .isInstanceOf(NodeNotFoundException.class)
                .hasMessageContaining("an array, not a group");
    }

    @Test
    void aVariableIsSearchedAsStoredUnlessItIsDecoded() {
        try (ZarrGroup group = Months.write(folder.resolve("a"), 0, 2, false, 3)) {
            Months.add(
                    group,
                    "seen",
                    NdArray.of(new long[] {Long.MIN_VALUE, 5}),
                    Map.of("units", "days since 2020-01-01"),
                    "time");
        }
        try (Dataset dataset = Dataset.open(folder + "/a")) {
            Variable t2m = dataset.variable("t2m");
            assertThat(hits(t2m, ">0")).containsExactly("[1, 0] = 4");
            assertThat(hits(t2m.decoded(), ">270.5")).containsExactly("[1, 0] = 271.0");
            assertThat(hits(t2m.select("lat=20").decoded(), "nan")).containsExactly("[0] = NaN", "[1] = NaN");
            assertThat(hits(dataset.variable("seen").decoded(), "nan")).containsExactly("[0] = NaN");
            assertThat(hits(dataset.variable("seen").decoded(), "<9")).containsExactly("[1] = 5.0");
        }
    }
}
