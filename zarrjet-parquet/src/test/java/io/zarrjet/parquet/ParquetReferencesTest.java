package io.zarrjet.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.MissingChunkException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.join.Concatenation;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Against the references that fsspec writes. `g/t` has 12 chunks in three files, of which the second has none.
@Tag("peers")
class ParquetReferencesTest {
    private static final byte[] VALUES = {0, 1, 2, 3, 4, 9, 9, 9, 9, 9, 77, 88};

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        Python.run("xarray", """
                import json, os, shutil, sys
                from fsspec.implementations.reference import LazyReferenceMapper
                os.chdir(sys.argv[1])
                open("a.bin", "wb").write(bytes(range(20)))
                open("whole.bin", "wb").write(bytes([77]))
                out = LazyReferenceMapper.create("a.parq", record_size=5, categorical_threshold=2)
                def array(path, shape):
                    out[path + "/.zarray"] = json.dumps(dict(zarr_format=2, shape=shape, chunks=[1] * len(shape),
                        dtype="|u1", fill_value=9, order="C", compressor=None, filters=None)).encode()
                out[".zgroup"] = out["g/.zgroup"] = b'{"zarr_format": 2}'
                array("g/t", [3, 4])
                array("scalar", [])
                for n in range(5):
                    out[f"g/t/{n // 4}.{n % 4}"] = ["a.bin", n, 1]
                out["g/t/2.2"] = ["whole.bin"]
                out["g/t/2.3"] = bytes([88])
                out["scalar/0"] = ["a.bin", 19, 1]
                out.flush()
                out = LazyReferenceMapper.create("days0.parq", record_size=1)
                out[".zgroup"] = b'{"zarr_format": 2}'
                array("t", [3])
                out["t/.zattrs"] = b'{"_ARRAY_DIMENSIONS": ["day"]}'
                for n in range(3):
                    out[f"t/{n}"] = ["a.bin", n, 1]
                out.flush()
                shutil.copytree("days0.parq", "days1.parq")
                os.remove("days1.parq/t/refs.1.parq")
                shutil.copytree("a.parq", "cut.parq")
                os.truncate("cut.parq/g/t/refs.2.parq", 200)
                """, folder);
    }

    private static byte[] read(String location, String selection) {
        try (OpenedSource source = Sources.open(location);
                NdArray values = ((ZarrArray) source.array()).read(Selection.parse(selection))) {
            return values.segment().toArray(ValueLayout.JAVA_BYTE);
        }
    }

    @Test
    void pathsLeadToRangesWholeFilesBytesAndGaps() {
        assertThat(read(folder + "/a.parq/g/t", "...")).isEqualTo(VALUES);
        assertThat(read(folder + "/a.parq/scalar", "...")).containsExactly(19);
        try (OpenedSource root = Sources.open(folder + "/a.parq")) {
            assertThat(root.format()).isEqualTo("kerchunk Parquet");
            Map<String, ArraySource> arrays = root.arrays((_, failure) -> {
                throw failure;
            });
            assertThat(arrays).containsOnlyKeys("g/t", "scalar");
            assertThat(((ZarrArray) arrays.get("g/t")).chunks().stored()).hasSize(7);
        }
    }

    @Test
    void theFolderIsNoZarrOfFillValues() {
        assertThatThrownBy(() -> Zarr.open(folder + "/a.parq")).isInstanceOf(NodeNotFoundException.class);
        assertThatThrownBy(() -> Zarr.createGroup(folder + "/a.parq/new")).hasMessageContaining("read-only");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThatThrownBy(() -> Zarr.open(server.url() + "/a.parq/g", ZarrOptions.readWrite()))
                    .hasMessageContaining("a set of references is read-only");
        }
    }

    @Test
    void oneChunkLoadsOneFileOfReferences() {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThat(read(server.url() + "/a.parq/g/t", "2, 2:")).containsExactly(77, 88);
            assertThat(server.requests().stream().map(LoopbackServer.Request::key))
                    .filteredOn(key -> key.matches(".*refs\\.\\d.*"))
                    .containsExactly("a.parq/g/t/refs.2.parq");
        }
    }

    @Test
    void aDamagedFileIsNamedAndNeverFill() {
        assertThatThrownBy(() -> read(folder + "/cut.parq/g/t", "..."))
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContaining("cut.parq/g/t/refs.2.parq: ");
    }

    @Test
    void anAbsentFileIsNamedOnceItsArrayIsOpenedAndInACopy() {
        try (OpenedSource whole = Sources.open(folder + "/a.parq/scalar");
                OpenedSource gappy = Sources.open(folder + "/a.parq/g/t");
                ZarrCopy copy = ZarrCopy.open(folder + "/a.parq", folder + "/out", CopyOptions.defaults())) {
            assertThat(whole.warnings()).isEmpty();
            assertThat(List.of(gappy.warnings(), copy.warnings()))
                    .allSatisfy(warnings -> assertThat(warnings)
                            .singleElement()
                            .asString()
                            .contains("a.parq: the chunks of g/t/refs.1.parq read as fill values"));
        }
    }

    @Test
    void withoutAListingAnAbsentFileIsNamedOnceItIsMissed() {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                OpenedSource source = Sources.open(server.url() + "/a.parq/g/t")) {
            assertThat(((ZarrArray) source.array()).read().toByteArray()).isEqualTo(VALUES);
            assertThat(source.warnings()).singleElement().asString().contains("g/t/refs.1.parq read as");
        }
    }

    @Test
    void anAbsentFileIsAnErrorWhereNoChunkMayBeMissing() {
        ZarrOptions strict = ZarrOptions.readOnly().withFailOnMissingChunks(true);
        try (OpenedSource source = Sources.open(folder + "/a.parq/g/t", strict)) {
            assertThatThrownBy(((ZarrArray) source.array())::read).isInstanceOf(MissingChunkException.class);
        }
    }

    @Test
    void aVariableAndACopyPassOnWhatTheirSourceLearnsWhileItIsRead() {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                Variable alone = Variable.open(server.url() + "/a.parq/g/t");
                Dataset dataset = Dataset.open(server.url() + "/a.parq");
                ZarrCopy copy = ZarrCopy.open(server.url() + "/a.parq/g/t", folder + "/late", CopyOptions.defaults())) {
            Variable member = dataset.variable("g/t").decoded();
            assertThat(List.of(alone.warnings(), member.warnings(), copy.warnings()))
                    .allMatch(List::isEmpty);
            assertThat(NdArray.read(alone.values()).toByteArray()).isEqualTo(VALUES);
            NdArray.read(member.values()).close();
            copy.run();
            assertThat(List.of(alone.warnings(), member.warnings(), dataset.warnings(), copy.warnings()))
                    .allSatisfy(warnings ->
                            assertThat(warnings).singleElement().asString().contains("g/t/refs.1.parq read as"));
        }
    }

    @Test
    void aJoinNamesAnAbsentFileOfALaterPartOnce() {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            List<SourceRecipe> parts = List.of(
                    SourceRecipe.of(server.url() + "/days0.parq"), SourceRecipe.of(server.url() + "/days1.parq"));
            SourceRecipe days =
                    Concatenation.of(parts, "day", ZarrOptions.readOnly()).recipe();
            try (ZarrCopy copy = ZarrCopy.open(days, folder + "/days", CopyOptions.defaults())) {
                copy.run();
                assertThat(copy.warnings())
                        .filteredOn(warning -> warning.contains("days1.parq: the chunks of t/refs.1.parq"))
                        .hasSize(1);
            }
            assertThat(Zarr.openArray(folder + "/days/t").read().toByteArray()).containsExactly(0, 1, 2, 0, 9, 2);
        }
    }
}
