package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.KEEP;
import static io.zarrjet.copy.Fixtures.MIB;
import static io.zarrjet.copy.Fixtures.assertSame;
import static io.zarrjet.copy.Fixtures.copy;
import static io.zarrjet.copy.Fixtures.ints;
import static io.zarrjet.copy.Fixtures.keys;
import static io.zarrjet.copy.Fixtures.leastMemory;
import static io.zarrjet.copy.Fixtures.method;
import static io.zarrjet.copy.Fixtures.ramp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalTest {
    @TempDir
    Path folder;

    private Path source() {
        Path path = folder.resolve("a.zarr");
        ints(9, 4).chunks(2, 2).dimensionNames("y", "x").create(path).write(ramp(9, 4));
        return path;
    }

    @Test
    void aLimitThatIsTooSmallNamesTheSmallestThatWorks() {
        ZarrArray source = ints(64, 1024, 1024).chunks(4, 1024, 1024).create(Store.memory());
        CopyOptions options = KEEP.withChunks(64, 32, 32);
        Store to = Store.memory();
        long least = leastMemory(source, to, options);
        assertThatThrownBy(() -> copy(source, to, options.withMaxMemory(least - MIB)))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(keys(to)).isEmpty();
        assertThat(method(copy(source, to, options.withMaxMemory(least)))).isEqualTo(CopyPlan.Method.SPILL);
    }

    @Test
    void anExistingNodeIsReplacedOnlyOnRequestAndOtherFilesNever() throws IOException {
        Path source = source();
        Path old = folder.resolve("b.zarr");
        ints(3).create(old).write(ramp(3));
        for (CopyOptions options : List.of(KEEP, KEEP.withResume(true))) {
            assertThatThrownBy(() -> copy(source, old, options)).isInstanceOf(NodeExistsException.class);
        }
        assertThatThrownBy(() -> copy(source, old, KEEP.withOverwrite(true).withChunks(3)))
                .hasMessageContaining("the array has 2");
        assertSame(Zarr.openArray(old).read(), ramp(3));
        copy(source, old, KEEP.withOverwrite(true));
        assertSame(Zarr.openArray(old).read(), ramp(9, 4));

        Path notes =
                Files.writeString(Files.createDirectory(folder.resolve("home")).resolve("notes"), "mine");
        assertThatThrownBy(() -> copy(source, notes.getParent(), KEEP.withOverwrite(true)))
                .isInstanceOf(NodeExistsException.class);
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aDestinationThatOverlapsTheSourceIsRefused() throws IOException {
        Path source = source();
        Path link = Files.createSymbolicLink(folder.resolve("link"), source);
        for (Path place : List.of(
                source, source.resolve("in"), folder, link, link.resolve("in"), folder.resolve("x/../a.zarr"))) {
            assertThatThrownBy(() -> copy(source, place, KEEP.withOverwrite(true)))
                    .hasMessageContaining("overlaps the source");
        }
        assertThatThrownBy(() -> copy(source, folder.resolve("b"), KEEP.withSpill(source.toString())))
                .hasMessageContaining("inside the source");
        copy(source, folder.resolve("a.zarr2"), KEEP);
        assertSame(Zarr.openArray(source).read(), ramp(9, 4));
    }

    @Test
    void aSourceWhoseDataLiesInTheDestinationIsRefused() throws IOException {
        Path real = source();
        Path group = folder.resolve("view.zarr");
        Files.writeString(
                Files.createDirectory(group).resolve("zarr.json"), "{\"zarr_format\":3,\"node_type\":\"group\"}");
        Files.createSymbolicLink(group.resolve("a"), real);
        Path renamed = Files.createDirectory(folder.resolve("renamed.zarr"));
        Files.copy(real.resolve("zarr.json"), renamed.resolve("zarr.json"));
        Files.createSymbolicLink(renamed.resolve("c"), real.resolve("c"));
        CopyOptions options = KEEP.withOverwrite(true);
        for (Path source : List.of(group, renamed)) {
            assertThatThrownBy(() -> copy(source, real, options)).hasMessageContaining("overlaps the source");
        }
        ZarrArray array = Zarr.openArray(real);
        assertThatThrownBy(() -> ZarrCopy.open(new SourceNode.Array(array), array.store(), options))
                .hasMessageContaining("overlaps the source");
        copy(group, folder.resolve("b.zarr"), options);
        assertSame(Zarr.openArray(folder.resolve("b.zarr/a")).read(), ramp(9, 4));
    }

    @Test
    void aChunkThatVanishesDuringTheCopyIsAnErrorAndNoFill() {
        for (int variant = 0; variant < 4; variant++) {
            for (CopyOptions options :
                    List.of(KEEP, KEEP.withChunks(3, 3), KEEP.withShards(4, 4), KEEP.withShards("none"))) {
                ArrayBuilder builder = ints(9, 4).chunks(2, 2);
                ZarrArray source = Fixtures.filled(variant < 2 ? builder : builder.shards(4, 2), Store.memory());
                if (variant % 2 == 0) {
                    source.store().delete("c/0/0", Condition.ALWAYS);
                }
                try (ZarrCopy copy = ZarrCopy.open(source, Store.memory(), options)) {
                    copy.prepare();
                    source.store().delete("c/1/1", Condition.ALWAYS);
                    assertThatThrownBy(() -> copy.runTasks(
                                    0, 0, copy.plan().passes().getFirst().tasks()))
                            .isInstanceOf(ValueChangedException.class)
                            .hasMessageContaining("c/1/1: this was deleted");
                }
            }
        }
    }

    @Test
    void choicesThatDoNotFitAreExplained() {
        ZarrArray source = Zarr.openArray(source());
        assertThatThrownBy(() -> copy(source, KEEP.withChunks("z=3")))
                .hasMessage("no dimension is named \"z\"; there are x, y");
        assertThatThrownBy(() -> copy(source, KEEP.withShards(5, 4))).hasMessageContaining("[6, 4] would");
        assertThatThrownBy(() -> copy(source, KEEP.withShards(4, 4).withZarrFormat(2)))
                .hasMessageContaining("no shards");
        for (String sizes : List.of("", "0,1", "a=1,2", "a=1,a=2", "none")) {
            assertThatThrownBy(() -> KEEP.withChunks(sizes)).isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> KEEP.withSlice("y=1,2")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aDamagedChunkIsAnErrorThatNamesIt() throws IOException {
        Path source = source();
        Files.write(source.resolve("c/3/1"), new byte[] {1, 2, 3});
        Path to = folder.resolve("b.zarr");
        for (CopyOptions options : List.of(
                KEEP.withReencode(true),
                KEEP.withChunks(3, 3),
                KEEP.withShards(4, 4).withReencode(true))) {
            assertThatThrownBy(() -> copy(source, to, options.withOverwrite(true)))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining("a.zarr/c/3/1");
            assertThatThrownBy(() -> Zarr.open(to))
                    .hasMessageContaining("unfinished copy")
                    .hasMessageContaining("--resume");
        }
        // Moved bytes stay as damaged as they were, unless their size gives them away.
        copy(source, to, KEEP.withShards(4, 4).withOverwrite(true));
        assertThatThrownBy(() -> Zarr.openArray(to).read()).isInstanceOf(CorruptDataException.class);
        Files.write(source.resolve("c/3/1"), new byte[0]);
        assertThatThrownBy(() -> copy(source, to, KEEP.withOverwrite(true)))
                .hasMessageContaining("c/3/1: the chunk is empty");
    }

    @Test
    void zipFilesAreSourcesAndDestinations() {
        Path zip = folder.resolve("b.zip");
        copy(source(), zip, KEEP.withChunks(3, 3).withShards(6, 6));
        copy(zip, folder.resolve("c.zarr"), KEEP);
        assertSame(Zarr.openArray(folder.resolve("c.zarr")).read(), ramp(9, 4));
        try (ZarrArray zipped = Zarr.openArray(zip)) {
            assertThat(keys(zipped.store())).containsExactly("c/0/0", "c/1/0", "zarr.json");
        }
        assertThatThrownBy(() -> copy(folder.resolve("c.zarr"), zip, KEEP)).isInstanceOf(NodeExistsException.class);
    }

    @Test
    void anEmptyDestinationIsNotTakenForTheWorkingFolder() {
        assertThatThrownBy(() -> ZarrCopy.open(source().toString(), "", KEEP))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the destination is empty");
    }

    @Test
    void shardsThatCannotBeRoundedUpAreRefused() {
        assertThatThrownBy(() -> copy(source(), folder.resolve("b"), KEEP.withShards(Long.MAX_VALUE, 2)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("are too large");
    }
}
