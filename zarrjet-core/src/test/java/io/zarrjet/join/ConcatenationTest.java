package io.zarrjet.join;

import static io.zarrjet.join.Months.WRITE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.dataset.SourceSteps;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.StoreOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcatenationTest {
    @TempDir
    Path folder;

    private Path month(String name, int from, int days, boolean own) {
        Months.write(folder.resolve(name), from, days, own, 3).close();
        return folder.resolve(name);
    }

    @ParameterizedTest
    @CsvSource({"false, 3, 3", "true, 3, 3", "false, 2, 3", "true, 2, 2", "true, 3, 2"})
    void partsInAnyOrderKeepTheirMeaning(boolean own, int firstFormat, int otherFormat) {
        Months.write(folder.resolve("a"), 0, 4, own, firstFormat).close();
        Months.write(folder.resolve("b"), 4, 1, own, otherFormat).close();
        Months.write(folder.resolve("c"), 5, 7, own, otherFormat).close();
        Concatenation all = Months.join(folder.resolve("c"), folder.resolve("a"), folder.resolve("b"));

        List<String> warnings = Months.copy(all.recipe(), folder.resolve("all"));

        assertThat(Months.read(folder.resolve("all"), WRITE, 12)).isEqualTo(Months.expected(12));
        assertThat(Zarr.openArray(folder.resolve("all/t2m")).dataType())
                .isEqualTo(own ? DataType.FLOAT64 : DataType.INT16);
        assertThat(all.converted()).isEqualTo(own ? List.of("edges", "t2m", "time") : List.of());
        assertThat(warnings).hasSameSizeAs(all.converted());
    }

    @Test
    void epochsThatAreHoursApartMoveToAUnitThatIsExact() {
        Path late = month("b", 2, 2, false);
        Zarr.openArray(late.resolve("time"), WRITE).updateAttributes(Map.of("units", "days since 2020-01-01 06:00"));

        Months.copy(Months.join(month("a", 0, 2, false), late).recipe(), folder.resolve("all"));

        ZarrArray time = Zarr.openArray(folder.resolve("all/time"));
        assertThat(time.attributes()).containsEntry("units", "hours since 2020-01-01 00:00:00");
        assertThat(time.read().toLongArray()).containsExactly(0, 24, 54, 78);
    }

    private void assertRefused(Consumer<ZarrGroup> change, String... words) throws IOException {
        Path pair = Files.createTempDirectory(folder, "pair");
        Months.write(pair.resolve("one"), 0, 4, false, 3).close();
        change.accept(Months.write(pair.resolve("two"), 4, 4, false, 3));
        assertThatThrownBy(() -> Months.join(pair.resolve("one"), pair.resolve("two")))
                .isInstanceOf(ZarrException.class)
                .hasMessageContainingAll(
                        pair.resolve("one").toString(), pair.resolve("two").toString())
                .hasMessageContainingAll(words);
    }

    @Test
    void partsThatDisagreeAreRefusedByName() throws IOException {
        assertRefused(two -> two.array("time").fill("0", 3), "overlaps", "2020-01-04");
        assertRefused(two -> two.array("time").write(NdArray.of(new int[] {9, 8, 7, 6}, 4)), "other way");
        assertRefused(two -> two.array("lat").fill("1", 20.5), "\"lat\"", "[1]", "20.0", "20.5");
        assertRefused(two -> two.array("t2m").resize(4, 3), "grid");
        assertRefused(two -> two.array("t2m").updateAttributes(Map.of("units", "degC")), "units", "\"K\"", "degC");
        assertRefused(two -> two.array("time").updateAttributes(Map.of("calendar", "noleap")), "calendar", "noleap");
        assertRefused(two -> two.delete("t2m"), "\"t2m\"", "--vars");
        assertRefused(two -> Months.add(two, "extra", NdArray.of(new int[2], 2), Map.of(), "lat"), "\"extra\"");
    }

    @Test
    void gapsAndDifferingAttributesAreNamed() {
        Path late = month("c", 9, 1, false);
        Path early = month("a", 0, 1, false);
        Zarr.openGroup(late, WRITE).updateAttributes(Map.of("history", "later"));
        Zarr.openArray(early.resolve("t2m"), WRITE).updateAttributes(Map.of("valid_max", 0));

        List<String> warnings =
                Months.copy(Months.join(late, month("b", 1, 1, false), early).recipe(), folder.resolve("all"));

        assertThat(warnings).hasSize(3);
        assertThat(String.join("\n", warnings))
                .contains("gap between 2020-01-02", "2020-01-10", "history", "t2m:valid_max");
        assertThat(Zarr.openArray(folder.resolve("all/t2m")).attributes()).doesNotContainKey("valid_max");
    }

    @Test
    void manyPartsAreJoinedWithFewOpen() {
        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        List<SourceRecipe> parts = new ArrayList<>();
        int limit = 17 + Runtime.getRuntime().availableProcessors();
        for (int day = 0; day < limit + 8; day++) {
            parts.add(SourceRecipe.of(month("d" + day, day, 1, false).toString())
                    .then((source, _) -> {
                        most.accumulateAndGet(open.incrementAndGet(), Math::max);
                        return Derivation.of(source.root(), "").withInputs(List.of(), "", open::decrementAndGet);
                    }));
        }
        Months.copy(Concatenation.of(parts, "time", ZarrOptions.readOnly()).recipe(), folder.resolve("all"));

        assertThat(Months.read(folder.resolve("all"), WRITE, parts.size())).isEqualTo(Months.expected(parts.size()));
        assertThat(most.get()).isLessThanOrEqualTo(limit);
        assertThat(open).hasValue(0);
    }

    @Test
    void anotherProcessResumesUnlessAPartHasChanged() throws Exception {
        Path[] parts = {month("a", 0, 4, true), month("b", 4, 4, true)};
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(sent)) {
            out.writeObject(Months.join(parts).recipe());
        }
        SourceRecipe received =
                (SourceRecipe) new ObjectInputStream(new ByteArrayInputStream(sent.toByteArray())).readObject();
        for (String name : List.of("resumed", "refused")) {
            try (ZarrCopy copy = ZarrCopy.open(received, folder.resolve(name).toString(), Months.COPY)) {
                copy.prepare();
                copy.runTasks(0, 0, 1);
            }
        }
        Consumer<String> resume = name -> {
            try (ZarrCopy copy = ZarrCopy.open(
                    Months.join(parts).recipe(), folder.resolve(name).toString(), Months.COPY.withResume(true))) {
                copy.run();
            }
        };

        resume.accept("resumed");
        assertThat(Months.read(folder.resolve("resumed"), WRITE, 8)).isEqualTo(Months.expected(8));
        Zarr.openArray(parts[1].resolve("t2m"), WRITE).fill("3", -9999);
        assertThatThrownBy(() -> resume.accept("refused")).isInstanceOf(NodeExistsException.class);
    }

    @Test
    void noPartCanBeOverwritten() {
        Path second = month("b", 4, 4, false);
        SourceRecipe all = Months.join(month("a", 0, 4, false), second).recipe();
        assertThatThrownBy(() -> {
                    try (ZarrCopy copy = ZarrCopy.open(all, second.toString(), Months.COPY.withOverwrite(true))) {
                        copy.run();
                    }
                })
                .hasMessageContaining("overlaps the source");
        assertThat(Zarr.openArray(second.resolve("time")).shape()).containsExactly(4);
    }

    private List<String> expand(String location) {
        return Concatenation.expand(List.of(location), StoreOptions.defaults()).stream()
                .map(found -> found.replace('\\', '/').replace(folder.toString().replace('\\', '/') + "/", ""))
                .toList();
    }

    @Test
    void patternsMatchFilesAndStoresButNothingHidden() throws IOException {
        Files.createDirectories(folder.resolve("2020/deep"));
        for (String name : List.of("2020/2.nc", "2020/1.nc", "2020/._1.nc", "2020/deep/3.nc", "2020/a[1].txt")) {
            Files.createFile(folder.resolve(name));
        }
        assertThat(expand(folder + "/20??/*.nc")).containsExactly("2020/1.nc", "2020/2.nc");
        assertThat(expand(folder + "/**/[23].nc")).containsExactly("2020/2.nc", "2020/deep/3.nc");
        assertThat(expand(folder + "/2020/{deep,none}")).containsExactly("2020/deep");
        assertThat(expand(folder + "/2020/a[1].txt")).containsExactly("2020/a[1].txt");
        assertThatThrownBy(() -> expand(folder + "/none/*.nc")).hasMessageContaining("nothing matches");
    }

    @Test
    void aListSavedOnWindowsReadsLikeACleanOne() throws IOException {
        String text = "\uFEFFdata\\é 1.nc\r\n\r\n# none\r\n  \"data\\2.nc\" \r\n\r\n";
        for (byte[] saved : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16LE))) {
            assertThat(expand("@" + Files.write(folder.resolve("list.txt"), saved)))
                    .containsExactly("data/é 1.nc", "data/2.nc");
        }
        Path empty = Files.writeString(folder.resolve("empty.txt"), "\n");
        assertThatThrownBy(() -> expand("@" + empty)).hasMessageContaining("names no file");
    }

    private void setTimes(Path part, String name, Map<String, ?> attributes) {
        Zarr.openArray(part.resolve(name), WRITE).updateAttributes(attributes);
    }

    @Test
    void boundsWithUnitsOfTheirOwnTakeTheCalendarOfTheirCoordinate() {
        Path[] parts = {month("a", 0, 2, false), month("b", 0, 2, false)};
        for (int year = 0; year < 2; year++) {
            String units = "days since " + (1850 + year) + "-02-29";
            setTimes(parts[year], "time", Map.of("units", units, "calendar", "360_day"));
            setTimes(parts[year], "edges", Map.of("units", units));
        }
        assertThat(Months.read(parts[1], WRITE, 1))
                .containsExactly("1851-02-29T00:00:00 1851-02-30T00:00:00 270.0 NaN");

        Months.copy(Months.join(parts).recipe(), folder.resolve("all"));

        assertThat(Zarr.openArray(folder.resolve("all/edges")).read().toLongArray())
                .containsExactly(0, 1, 1, 2, 360, 361, 361, 362);
    }

    @Test
    void theTwoGregorianCalendarsAreOneAfter1582() {
        Path early = month("a", 0, 4, true);
        Path late = month("b", 4, 4, true);
        setTimes(late, "time", Map.of("calendar", "proleptic_gregorian"));
        // As in NCEP's files: this epoch is a Julian date, two days before that of the other calendar.
        setTimes(early, "time", Map.of("units", "days since 1-1-1"));
        Zarr.openArray(early.resolve("time"), WRITE).write(NdArray.of(new int[] {737426, 737427, 737428, 737429}));
        setTimes(early, "edges", Map.of("units", "days since 2020-01-01"));

        Months.copy(Months.join(late, early).recipe(), folder.resolve("all"));
        assertThat(Months.read(folder.resolve("all"), WRITE, 8)).isEqualTo(Months.expected(8));

        setTimes(early, "time", Map.of("units", "days since -500-1-1"));
        assertThatThrownBy(() -> Months.join(late, early)).hasMessageContainingAll("calendar", "proleptic_gregorian");
        assertThatThrownBy(() -> Months.join(early, late)).hasMessageContainingAll("calendar", "proleptic_gregorian");
    }

    @Test
    void textsTakeTheGreatestWidth() {
        Path[] parts = {month("a", 0, 1, false), month("b", 1, 1, false)};
        Months.addText(parts[0], "Rio");
        Months.addText(parts[1], "Tromsø");

        List<String> warnings = Months.copy(Months.join(parts).recipe(), folder.resolve("all"));

        NdArray towns = Zarr.openArray(folder.resolve("all/town")).read();
        assertThat(List.of(towns.getString(0), towns.getString(1))).containsExactly("Rio", "Tromsø");
        assertThat(warnings).singleElement().asString().contains("\"town\"", "utf32[6]");
    }

    @Test
    void theSideFilesOfTheEarliestPartAreCopiedAndTheOthersNamed() throws IOException {
        Path early = month("a", 0, 4, false);
        Path late = month("b", 4, 4, false);
        Files.createDirectory(late.resolve("logs"));
        for (String name : List.of("a/README", "a/t2m/notes", "b/logs/run", "b/t2m/quality", "b/.DS_Store")) {
            Files.writeString(folder.resolve(name), name);
        }
        List<SourceRecipe> parts = Stream.of(late, early)
                .map(part -> SourceRecipe.of(part.toString()).then(SourceSteps.keeping(List.of("t2m"))))
                .toList();
        Months.add(Zarr.openGroup(late, WRITE), "unchosen", NdArray.of(new int[2]), Map.of(), "lat");

        List<String> warnings = Months.copy(
                Concatenation.of(parts, "time", ZarrOptions.readOnly()).recipe(), folder.resolve("all"));

        assertThat(folder.resolve("all/README")).hasContent("a/README");
        assertThat(folder.resolve("all/t2m/notes")).hasContent("a/t2m/notes");
        assertThat(warnings)
                .singleElement()
                .asString()
                .endsWith("left out: " + late.resolve("logs") + ", " + late.resolve("t2m/quality"));
    }

    @Test
    void aPartThatIsOpenedAgainOpensOnlyTheVariableThatIsRead() {
        List<String> opened = new CopyOnWriteArrayList<>();
        SourceRecipe late = SourceRecipe.of(month("b", 4, 4, true).toString()).then((source, _) -> {
            SourceNode.Group root = (SourceNode.Group) source.root();
            List<String> names = List.copyOf(root.children().keySet());
            SourceNode watched = SourceNode.Group.lazy(root.attributes(), () -> names, name -> {
                opened.add(name);
                return root.children().get(name);
            });
            return Derivation.of(watched, "");
        });
        SourceRecipe early = SourceRecipe.of(month("a", 0, 4, true).toString());
        SourceRecipe all = Concatenation.of(List.of(early, late), "time", ZarrOptions.readOnly())
                .recipe();
        opened.clear();

        try (OpenedSource joined = all.open(ZarrOptions.readOnly())) {
            NdArray t2m = NdArray.allocate(DataType.FLOAT64, 8, 2);
            ((SourceNode.Array) joined.get("t2m")).values().readInto(Region.ofShape(8, 2), t2m);
            assertThat(t2m.getDouble(7, 0)).isEqualTo(277);
        }
        assertThat(opened).containsExactly("t2m");
    }

    @Test
    void aCopyIntoChunksThatSpanManyUncompressedPartsDoesNotOpenEachInEveryTask() {
        AtomicInteger opens = new AtomicInteger();
        String anywhere = month("any", 0, 1, false).toString();
        SourceRecipe part = SourceRecipe.of(anywhere).then((_, _) -> {
            opens.incrementAndGet();
            NdArray step = NdArray.of(new double[1 << 15], 1, 1 << 15);
            step.set(1, 0, 77);
            SourceNode values = new SourceNode.Array(step, Map.of(), List.of("time", "cell"));
            return Derivation.of(new SourceNode.Group(Map.of(), Map.of("rain", values)), "");
        });
        SourceRecipe all = Concatenation.of(Collections.nCopies(40, part), "time", ZarrOptions.readOnly())
                .recipe();

        try (ZarrCopy copy = ZarrCopy.open(
                all,
                folder.resolve("all").toString(),
                Months.COPY.withChunks("time=-1,cell=256").withMaxMemory(4 << 20))) {
            copy.run();
        }

        assertThat(Zarr.openArray(folder.resolve("all/rain")).read(":, 77").toDoubleArray())
                .hasSize(40)
                .containsOnly(1);
        assertThat(opens.get()).isLessThan(4 * 40);
    }
}
