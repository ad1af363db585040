package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.KEEP;
import static io.zarrjet.copy.Fixtures.MIB;
import static io.zarrjet.copy.Fixtures.assertSame;
import static io.zarrjet.copy.Fixtures.bytes;
import static io.zarrjet.copy.Fixtures.copy;
import static io.zarrjet.copy.Fixtures.filled;
import static io.zarrjet.copy.Fixtures.ints;
import static io.zarrjet.copy.Fixtures.keys;
import static io.zarrjet.copy.Fixtures.ramp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.StoreException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import io.zarrjet.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest {
    private static final long[] SHAPE = {48, 200, 160};
    private static final CopyOptions SPILLING = KEEP.withChunks(48, 50, 40)
            .withMaxMemory(4 * MIB)
            .withStore(StoreOptions.defaults().withSync(false));

    @TempDir
    Path folder;

    private static ZarrArray source(Store store) {
        return filled(ints(SHAPE).chunks(1, 200, 160).compressor(Compressor.lz4()), store);
    }

    private CopyOptions spilling() {
        return SPILLING.withSpill(folder.resolve("spill").toString());
    }

    @Test
    void aCopyThatIsCutOffAfterAnyChangeIsNeverTakenForWholeAndCanBeResumed() {
        ZarrGroup root = Zarr.createGroup(Store.memory());
        ints(4, 6).chunks(1, 6).create(root, "a").write(ramp(4, 6));
        ints(5).chunks(3).create(root, "g/b").write(ramp(5));
        CopyOptions options =
                KEEP.withChunks(4, 2).withZarrFormat(2).withOverwrite(true).withResume(true);
        int cuts = 0;
        for (boolean cut = true; cut; cuts++) {
            SpyStore to = new SpyStore();
            filled(ints(2).chunks(1), to);
            to.changesLeft.set(cuts);
            try {
                copy(root, to, options);
                cut = false;
            } catch (StoreException e) {
                to.changesLeft.set(Long.MAX_VALUE);
                if (keys(to).contains(".zgroup")) {
                    assertWhole(to);
                }
                copy(root, to, options);
            }
            assertWhole(to);
        }
        assertThat(cuts).isGreaterThan(15);
    }

    private static void assertWhole(Store store) {
        assertSame(Zarr.openGroup(store).array("a").read(), ramp(4, 6));
        assertSame(Zarr.openGroup(store).array("g/b").read(), ramp(5));
    }

    @Test
    void finishedWorkIsNotDoneAgain() {
        SpyStore from = new SpyStore();
        ZarrArray source = source(from);
        SpyStore to = new SpyStore();
        from.opened.clear();
        try (ZarrCopy copy = ZarrCopy.open(source, to, spilling())) {
            assertThatThrownBy(() -> copy.run((done, total) -> {
                        if (done > total * 3 / 4) {
                            throw new CancellationException();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);
        }
        assertThat(to.stored).isNotEmpty();
        assertThatThrownBy(() -> copy(source, to, spilling())).hasMessageContaining("an unfinished copy is here");
        assertThatThrownBy(() -> ints(1).create(to)).hasMessageContaining("an unfinished copy is here");
        copy(source, to, spilling().withResume(true));
        assertThat(from.openedBeforeTheLastLook()).hasSize(48);
        assertThat(to.stored).hasSize(16);
        assertSame(Zarr.openArray(to).read(), ramp(SHAPE));
        assertThat(folder.resolve("spill")).isEmptyDirectory();
    }

    @Test
    void aChangedSourceOrPlanIsRefused() {
        ZarrArray source = filled(ints(8).chunks(2), Store.memory());
        Store to = Store.memory();
        CopyOptions options = KEEP.withChunks(4).withResume(true);
        try (ZarrCopy copy = ZarrCopy.open(source, to, options)) {
            copy.prepare();
        }
        assertThatThrownBy(() -> copy(source, to, options.withChunks(8)))
                .hasMessageContaining("the plan has changed")
                .hasMessageContaining("--chunks 4");
        source.write("3", NdArray.scalar(DataType.INT32, 1));
        assertThatThrownBy(() -> copy(source, to, options)).hasMessageContaining("the source has changed");
        copy(source, to, options.withOverwrite(true));
        assertSame(Zarr.openArray(to).read(), source.read());
    }

    @ParameterizedTest
    @ValueSource(strings = {"flipped", "deleted", "gone"})
    void aSpillThatIsDamagedOrLostIsMadeAnew(String harm) throws IOException {
        ZarrArray source = source(Store.memory());
        Store to = Store.memory();
        try (ZarrCopy copy = ZarrCopy.open(source, to, spilling())) {
            copy.prepare();
            copy.runTasks(0, 0, copy.plan().passes().getFirst().tasks());
            copy.finishPass(0);
        }
        Store spill = Store.open(spilling().spill(), StoreOptions.defaults());
        String key = keys(spill).getFirst();
        byte[] bytes = bytes(spill.open(key, ByteRange.ALL));
        bytes[bytes.length / 2]++;
        switch (harm) {
            case "flipped" -> Files.write(Path.of(spill.locate(key)), bytes);
            case "deleted" -> spill.delete(key, Condition.ALWAYS);
            default -> spill.deleteAll("");
        }
        if (!harm.equals("gone")) {
            assertThatThrownBy(() -> copy(source, to, spilling().withResume(true)))
                    .isInstanceOf(CorruptDataException.class);
        }
        copy(source, to, spilling().withResume(true));
        assertSame(Zarr.openArray(to).read(), ramp(SHAPE));
    }

    @Test
    void tasksRunInAnyProcessInAnyOrderAndMoreThanOnce() throws Exception {
        String from = folder.resolve("a").toString();
        String to = folder.resolve("b").toString();
        ZarrArray source = source(Store.open(from, SPILLING.store()));
        source.fill(Selection.parse("8:40"), 7);
        CopyOptions options = SPILLING.withCompressor(Compressor.zstd(1));
        try (ZarrCopy driver = ZarrCopy.open(from, to, options);
                ZarrCopy worker = ZarrCopy.open(from, to, shipped(options))) {
            assertThatThrownBy(() -> worker.runTasks(0, 0, 1)).hasMessageContaining("no copy is under way");
            driver.prepare();
            assertThat(driver.pendingTasks(0)).hasSize(2);
            assertThatThrownBy(() -> worker.runTasks(1, 0, 1)).hasMessageContaining("the spill is not whole");
            for (int pass = 0; pass < 2; pass++) {
                assertThatThrownBy(driver::finish).hasMessageContaining("is not done");
                for (ZarrCopy.TaskRange range : driver.pendingTasks(pass).reversed()) {
                    worker.runTasks(pass, range.to() - 1, range.to());
                    worker.runTasks(pass, range.from(), range.to());
                }
                driver.finishPass(pass);
            }
            assertThatThrownBy(() -> worker.runTasks(1, 0, 1)).isInstanceOf(IllegalStateException.class);
            driver.finish();
            assertThatThrownBy(() -> worker.runTasks(1, 0, 1)).isInstanceOf(IllegalStateException.class);
        }
        assertSame(Zarr.openArray(to).read(), source.read());
        assertThat(keys(Zarr.open(to).store())).noneMatch(key -> key.contains(".zarrjet-"));
    }

    @ParameterizedTest
    @ValueSource(strings = {":", ":, ::-1"})
    void aWorkerThatNeverListedTheSourceTellsALostSpillFileFromAnEmptyBlock(String slice) {
        CopyOptions options = SPILLING.withSlice(slice);
        String from = folder.resolve("a").toString();
        String to = folder.resolve("b").toString();
        ZarrArray source = source(Store.open(from, SPILLING.store()));
        source.fill(Selection.parse("8:40"), 7);
        try (ZarrCopy driver = ZarrCopy.open(from, to, options);
                ZarrCopy worker = ZarrCopy.open(from, to, options)) {
            driver.prepare();
            driver.pendingTasks(0).forEach(range -> worker.runTasks(0, range.from(), range.to()));
            driver.finishPass(0);
            worker.runTasks(1, 0, 1);
            Store.open(to, SPILLING.store()).delete(".zarrjet-copy.spill/0/0/0", Condition.ALWAYS);
            assertThatThrownBy(() -> worker.runTasks(1, 1, 2))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining("spill/0/0/0: this temporary file is damaged or gone");
        }
        copy(Path.of(from), Path.of(to), options.withResume(true));
        assertSame(Zarr.openArray(to).read(), source.read(slice));
    }

    @Test
    void aCopyOfMoreThanTwoPassesMakesAllItsSpillsAnewWhenTheLastIsLost() {
        ZarrArray source = filled(ints(4500, 4100).chunks(3, 4100).compressor(Compressor.none()), Store.memory());
        Store to = Store.memory();
        CopyOptions options = spilling().withChunks(4500, 7).withResume(true);
        options = options.withMaxMemory(Fixtures.leastMemory(source, to, options));
        try (ZarrCopy copy = ZarrCopy.open(source, to, options)) {
            List<CopyPlan.Pass> passes = copy.plan().passes();
            assertThat(passes).hasSizeGreaterThan(2);
            copy.prepare();
            for (int pass = 0; pass < passes.size() - 1; pass++) {
                copy.runTasks(pass, 0, passes.get(pass).tasks());
                copy.finishPass(pass);
            }
            copy.runTasks(passes.size() - 1, 0, 1);
            copy.prepare();
            assertThat(copy.pendingTasks(0)).isEmpty();
        }
        Store.open(options.spill(), options.store()).deleteAll("");
        copy(source, to, options);
        assertThat(Difference.first(Zarr.openArray(to), source)).isNull();
    }

    private static CopyOptions shipped(CopyOptions options) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(options);
        }
        return (CopyOptions) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /// Copies in a process of its own, and prints a line after each task.
    public static void main(String[] args) {
        try (ZarrCopy copy = ZarrCopy.open(args[0], args[1], SPILLING.withResume(true))) {
            copy.run((done, _) -> System.out.println(done));
        }
    }

    @Test
    void aProcessThatIsKilledIsResumed() throws Exception {
        Path from = folder.resolve("a");
        Path to = folder.resolve("b");
        source(Store.open(from.toString(), SPILLING.store()));

        for (int tasks : new int[] {2, 8}) {
            Process process = ChildJvm.running(ResumeTest.class, from.toString(), to.toString())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (BufferedReader lines = process.inputReader()) {
                assertThat(lines.lines().limit(tasks).count()).isPositive();
                process.destroyForcibly().waitFor();
            }
            if (!Files.exists(to.resolve(Keys.COPY_STATE))) {
                break;
            }
        }
        if (Files.exists(to.resolve(Keys.COPY_STATE))) {
            copy(from, to, SPILLING.withResume(true));
        }
        assertSame(Zarr.openArray(to).read(), ramp(SHAPE));
        assertThat(keys(Zarr.open(to).store())).hasSize(17);
    }
}
