package io.zarrjet.cli.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PutCommandTest {
    /// With another fill value the gaps are written, and with the same they are passed over.
    @ParameterizedTest
    @ValueSource(ints = {0, 9})
    void theProgressOfASparseSourceEndsAtAllItsElements(int fill) {
        ZarrArray source = Zarr.newArray(DataType.INT8, 3000).chunks(10).create(Store.memory());
        source.fill("1500", 7);
        ZarrArray array =
                Zarr.newArray(DataType.INT8, 3010).chunks(10).fillValue(fill).create(Store.memory());
        List<String> shown = new CopyOnWriteArrayList<>();

        PutCommand.write(array, Selection.parse("10:"), source, (done, total) -> shown.add(done + " of " + total));

        assertThat(shown).endsWith("3000 of 3000");
        assertThat(array.read("[9, 10, 1510]").toIntArray()).containsExactly(fill, 0, 7);
    }
}
