package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.terminal.Screen;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FigureTest {
    private static final ZarrOptions WRITE = ZarrOptions.readWrite().withSync(false);
    private static final String HOSTILE = "</text><script>&\033[2J\uffff";

    @TempDir
    static Path folder;

    private static Path era;
    private static Path image;

    /// `t2m` is stored south first, and counts from 0 to 17. The last is missing.
    @BeforeAll
    static void create() {
        era = folder.resolve("era.zarr");
        NdArray counts = NdArray.of(IntStream.range(0, 18).toArray(), 3, 2, 3);
        Map<String, ?> packing =
                Map.of("scale_factor", 2.0, "add_offset", 270, "_FillValue", 17, "units", "K", "long_name", "Air");
        NdArray plane = NdArray.of(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);
        try (ZarrGroup group = Zarr.createGroup(era.toString(), WRITE)) {
            add(group, "t2m", counts, packing, "time", "lat", "lon");
            add(group, "turned", counts.transpose(2, 1, 0), packing, "lon", "lat", "time");
            add(
                    group,
                    "time",
                    NdArray.of(new int[] {0, 1, 2}, 3),
                    Map.of("units", "days since 2020-02-29", "calendar", "360_day"),
                    "time");
            add(group, "lat", NdArray.of(new float[] {-20, 20}, 2), Map.of("units", "degrees_north"), "lat");
            add(group, "lon", NdArray.of(new int[] {340, 0, 20}, 3), Map.of("units", "degrees_east"), "lon");
            add(group, "p", NdArray.of(new int[] {900, 500, 100}, 3), Map.of("units", "hPa"), "p");
            add(group, "wind", plane, Map.of("units", "m s**-1", "long_name", HOSTILE), "lat", "p");
            add(
                    group,
                    "cover",
                    plane,
                    Map.of("flag_values", List.of(0, 1, 2, 3, 4, 5), "flag_meanings", "open_sea b c d e f"),
                    "lat",
                    "lon");
            add(group, "curved", plane, Map.of("coordinates", "XLAT"), "sn", "we");
            add(group, "XLAT", plane, Map.of("units", "degree_north"), "sn", "we");
            add(group, "bare", plane, Map.of(), "sn", "we");
        }
        image = folder.resolve("cells.ome.zarr");
        createImage();
    }

    private static void add(ZarrGroup group, String name, NdArray values, Map<String, ?> attributes, String... axes) {
        try (ZarrArray array = Zarr.newArrayLike(values)
                .dimensionNames(axes)
                .attributes(attributes)
                .create(group, name)) {
            array.write(values);
        }
    }

    /// A red and a blue channel of 65,536 pixels a side, in 8 levels. All of level `n` is its fill value, `10 n`.
    private static void createImage() {
        List<ImageLevel> levels = new ArrayList<>();
        for (int level = 0; level < 8; level++) {
            levels.add(ImageLevel.of("" + level, new double[] {1, 0.5 * (1 << level), 0.5 * (1 << level)}));
        }
        Multiscale metadata = new Multiscale(
                "Cells",
                List.of(
                        ImageAxis.named("c", null),
                        ImageAxis.named("y", "micrometer"),
                        ImageAxis.named("x", "micrometer")),
                levels,
                List.of(
                        new ImageChannel("Actin", "FF0000", new ImageChannel.DisplayRange(0, 255, 0, 255)),
                        new ImageChannel("DAPI", "0000FF", new ImageChannel.DisplayRange(0, 255, 0, 85))),
                null,
                false);
        try (ZarrGroup group = Zarr.createGroup(image.toString(), WRITE)) {
            group.updateAttributes(metadata.attributes(3));
            for (int level = 0; level < 8; level++) {
                Zarr.newArray(DataType.UINT8, 2, 65536 >> level, 65536 >> level)
                        .chunks(1, 512, 512)
                        .dimensionNames("c", "y", "x")
                        .fillValue(10 * level)
                        .create(group, "" + level)
                        .close();
            }
        }
    }

    private static int[] viridis(double high, int... values) {
        return IntStream.of(values)
                .map(value -> ColorMap.VIRIDIS.at(value / high))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"t2m", "turned"})
    void aMapHasNorthUpAndPhysicalUnitsInAnyOrderOfAxes(String name) throws Exception {
        Drawing map = Drawing.of(folder, "view", era.resolve(name), "--range", "270:302");
        assertThat(map.texts()).contains("Air", "time = 2020-02-30", "lat (°N)", "lon (°E)", name + " (K)", "290");
        assertThat(map.cells(2, 3)).containsExactly(viridis(16, 9, 10, 11, 6, 7, 8));
        assertThat(map.plane().getWidth() / (double) map.plane().getHeight()).isEqualTo(60 / 80.0);
        assertThat(map.place("−20", "x")).isLessThan(map.place("20", "x"));
        assertThat(map.place("40", "y")).isLessThan(map.place("−40", "y"));
    }

    @Test
    void missingValuesHaveAColourAndAreSkippedInProjections() throws Exception {
        Drawing last = Drawing.of(folder, "view", era.resolve("t2m"), "--slice", "2");
        assertThat(last.texts()).contains("missing");
        assertThat(last.cells(2, 3)[2]).isEqualTo(0xb4b4b4);
        Drawing max = Drawing.of(folder, "view", era.resolve("t2m"), "--project=max", "--over=time", "--range=270:302");
        assertThat(max.texts()).contains("max over time").doesNotContain("missing");
        assertThat(max.cells(2, 3)).containsExactly(viridis(16, 15, 16, 11, 12, 13, 14));
        assertThat(Drawing.of(folder, "view", era.resolve("t2m"), "--slice=1:", "--project=min", "--over=time")
                        .texts())
                .contains("min over time from 2020-02-30 to 2020-03-01");
        Drawing mean =
                Drawing.of(folder, "view", era.resolve("turned"), "--project=mean", "--over=-1", "--range=270:302");
        assertThat(mean.cells(2, 3)).containsExactly(viridis(16, 9, 10, 8, 6, 7, 8));
    }

    @Test
    void pressureGrowsDownwardsAndOnlyACurvilinearLatitudeTurnsBareRows() throws Exception {
        assertThat(Drawing.of(folder, "view", era.resolve("wind"), "--range=0:5")
                        .cells(3, 2))
                .containsExactly(viridis(5, 2, 5, 1, 4, 0, 3));
        assertThat(Drawing.of(folder, "view", era.resolve("bare"), "--range=0:5")
                        .cells(2, 3))
                .containsExactly(viridis(5, 0, 1, 2, 3, 4, 5));
        assertThat(Drawing.of(folder, "view", era.resolve("curved"), "--range=0:5")
                        .cells(2, 3))
                .containsExactly(viridis(5, 3, 4, 5, 0, 1, 2));
    }

    @Test
    void oneAxisGivesALineWithTheDatesOfItsCalendar() throws Exception {
        Drawing line = Drawing.of(folder, "view", era.resolve("t2m"), "--sel", "lat=20,lon=0");
        assertThat(line.all("image")).isEmpty();
        assertThat(line.texts()).contains("lat = 20°N, lon = 0°E", "2020-02-29", "2020-02-30", "2020-03-01", "t2m (K)");
        // The values are 278, 290 and 302. A tick's label has its baseline 5 points below the tick.
        String[] middle = curve(line).split("L", -1)[1].split(" ", -1);
        assertThat(Double.parseDouble(middle[0])).isEqualTo(line.place("2020-02-30", "x"));
        assertThat(Double.parseDouble(middle[1])).isEqualTo(line.place("290", "y") - 5);
    }

    private static String curve(Drawing line) {
        return line.all("path").stream()
                .filter(path -> path.getAttribute("stroke").equals("#2a76b8"))
                .findFirst()
                .orElseThrow()
                .getAttribute("d");
    }

    @Test
    void aLongLineKeepsItsPeaksAndReadsOnlyWhatIsStored() throws Exception {
        Path path = folder.resolve("long.zarr");
        try (ZarrArray array = Zarr.newArray(DataType.INT16, 1L << 40)
                .chunks(1000)
                .options(WRITE)
                .create(path)) {
            array.write(Selection.parse("123456789:123456791"), NdArray.of(new short[] {-400, 800}, 2));
        }
        assertThat(Drawing.of(folder, "view", path).texts()).contains("−400", "800", "axis 0 (×10¹²)");
        assertThat(Run.of("view", path, "--figure", "--stats").err()).contains("\"store_reads\": 1,");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"--figure | 6", "--level=7 | 7", "--slice=:,:4096,:100 | 2", "--sel=x=100:200,y=0:50 | 0"})
    void anImageIsBlendedFromTheLevelThatFits(String option, int level) throws Exception {
        Drawing drawn = Drawing.of(folder, "view", image, option);
        assertThat(drawn.texts()).contains("Cells", "Actin (0 to 255)", "DAPI (0 to 85)", "x (µm)", "y (µm)");
        assertThat(drawn.cells(1, 1)).containsExactly(10 * level << 16 | 30 * level);
    }

    @Test
    void aChannelOrALevelByItselfKeepsItsColourAndUnits() throws Exception {
        Drawing drawn = Drawing.of(folder, "view", image.resolve("7"), "--sel", "c=DAPI");
        assertThat(drawn.texts()).contains("c = DAPI, level 7", "DAPI", "x (µm)", "30000");
        assertThat(drawn.cells(1, 1)).containsExactly(210);
        assertThat(Drawing.of(folder, "view", image, "--slice", ":,0,:9").texts())
                .contains("Actin", "DAPI", "intensity");
    }

    @Test
    void anArrayFromATiffFileHasItsColoursAndPixelSizes() throws Exception {
        NdArray samples = NdArray.of(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 2, 2, 3)
                .as(DataType.UINT8);
        Map<String, ?> sizes =
                Map.of("x", Map.of("size", 2000, "unit", "nanometer"), "y", Map.of("size", 1, "unit", "micrometer"));
        Map<String, ?> attributes =
                Map.of("tiff", Map.of("photometric", 2), "calibration", Map.of("pixel_sizes", sizes));
        Path path = Run.store(
                folder.resolve("rgb"),
                samples,
                builder -> builder.dimensionNames("y", "x", "c").attributes(attributes));
        Drawing drawn = Drawing.of(folder, "view", path);
        assertThat(drawn.texts()).contains("x (nm)", "y (µm)");
        assertThat(drawn.cells(2, 2)).containsExactly(0x010203, 0x040506, 0x070809, 0x0a0b0c);
        assertThat(drawn.plane().getWidth()).isEqualTo(2 * drawn.plane().getHeight());
    }

    @Test
    void labelsGetDistinctColoursAlsoWhereAFloatCannotTellThemApart() throws Exception {
        NdArray ids = NdArray.of(new long[] {0, 1, 2, 1, -1, -2}, 2, 3).as(DataType.UINT64);
        Drawing drawn = Drawing.of(folder, "view", Run.store(folder.resolve("ids"), ids), "--as-labels");
        int[] cells = drawn.cells(2, 3);
        assertThat(cells[0]).isZero();
        assertThat(cells[3]).isEqualTo(cells[1]);
        assertThat(IntStream.of(cells).distinct()).hasSize(5);
        assertThat(drawn.texts()).contains("18446744073709551615");
        Drawing flags = Drawing.of(folder, "view", era.resolve("cover"));
        assertThat(flags.texts()).contains("open sea");
        assertThat(flags.cells(2, 3)).doesNotHaveDuplicates().doesNotContain(0);
        assertThat(IntStream.rangeClosed(1, 500).map(ColorMap::ofLabel).toArray())
                .doesNotHaveDuplicates();
    }

    @Test
    void usersTextStaysText() throws Exception {
        Drawing drawn = Drawing.of(folder, "view", era.resolve("wind"));
        assertThat(drawn.all("script")).isEmpty();
        assertThat(drawn.texts()).contains("</text><script>&\\u001b[2J\ufffd", "wind (m s⁻¹)");
        assertThat(onScreen(Screen.Colours.RGB, "view", era.resolve("wind")).replaceAll("\033\\[[0-9;]*m", ""))
                .contains("\\u001b[2J")
                .doesNotContain("\033");
        assertThat(Run.of("view", era.resolve("t2m"), "--title", "海 air", "-o", "-")
                        .err())
                .contains("lacks \"海\"");
    }

    private static String onScreen(Screen.Colours colours, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(out, out, new Screen(60, 20, colours));
        assertThat(Main.run(terminal, Stream.of(args).map(Object::toString).toArray(String[]::new)))
                .isZero();
        return out.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aTerminalGetsAFigureThatFitsInTheColoursThatItHas() {
        Object[] map = {"view", era.resolve("t2m"), "--colormap=gray", "--range=282:292"};
        String all = onScreen(Screen.Colours.RGB, map);
        assertThat(all.indexOf("48;2;255;255;255m▀")).isPositive().isLessThan(all.indexOf("48;2;0;0;0m▀"));
        assertThat(onScreen(Screen.Colours.PALETTE, map))
                .contains("48;5;231m▀", "48;5;16m▀")
                .doesNotContain(";2;");
        String plain = onScreen(Screen.Colours.NONE, map);
        assertThat(plain).contains("Air · time = 2020-02-30", "t2m (K)").doesNotContain("\033");
        assertThat(plain.lines()).hasSizeLessThan(20).allMatch(line -> line.length() <= 60);
        assertThat(onScreen(Screen.Colours.NONE, "view", era.resolve("t2m"), "--slice", ":,0,0"))
                .contains("2020-02-30")
                .containsPattern("[\u2801-\u28ff]");
        assertThat(Screen.of(Map.of("COLORTERM", "truecolor", "COLUMNS", "132"), 80, 24))
                .isEqualTo(new Screen(132, 24, Screen.Colours.RGB));
        assertThat(Screen.of(Map.of("NO_COLOR", "1"), 80, 24).colours()).isEqualTo(Screen.Colours.NONE);
    }

    @Test
    void statsDrawsItsHistogramOnlyOnATerminal() {
        Path path = Run.store(folder.resolve("few"), NdArray.of(new int[] {0, 1, 1, 9}, 4));
        String table = Run.ok("stats", path, "--bins", 2);
        String drawn = onScreen(Screen.Colours.NONE, "stats", path, "--bins", 2);
        assertThat(table).doesNotContain("█");
        assertThat(drawn).startsWith(table).containsPattern("0┤█+\n").containsPattern("2┤█+ +\n");
        assertThat(onScreen(Screen.Colours.NONE, "stats", path, "--bins", 2, "--json"))
                .doesNotContain("█");
    }

    @Test
    void aPngIsDrawnWithoutTheSystemsFontsOrADisplay() throws Exception {
        Path png = folder.resolve("map.png");
        Path loaded = folder.resolve("loaded.txt");
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Xlog:class+load",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "view",
                era.resolve("t2m").toString(),
                "--figure",
                "--no-sync",
                "-o",
                png.toString());
        java.environment().remove("DISPLAY");
        assertThat(java.redirectErrorStream(true)
                        .redirectOutput(loaded.toFile())
                        .start()
                        .waitFor())
                .isZero();
        assertThat(Files.readString(loaded)).contains("PngCanvas").doesNotContain("FontManager", "X11GraphicsDevice");
        BufferedImage drawn = ImageIO.read(png.toFile());
        assertThat(drawn.getRGB(0, 0, drawn.getWidth(), 90, null, 0, drawn.getWidth()))
                .as("the title")
                .contains(0xff1c1f24);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "era.zarr/t2m --over time --figure | --over needs --project",
                "era.zarr/t2m --project max | no axis z",
                "era.zarr/t2m --project max --over depth | time (0), lat (1), lon (2)",
                "era.zarr/t2m --project max --over 0,1,2 | nothing to draw",
                "era.zarr/t2m --level 1 | needs an OME-Zarr image",
                "era.zarr/cover --project mean --over lat | labels have no mean",
                "era.zarr --figure | not an array",
                "cells.ome.zarr --level 8 | levels 0 to 7",
                "cells.ome.zarr --figure --colormap gray | needs one channel"
            })
    void mistakesAreNamed(String line, String message) {
        List<Object> words = new ArrayList<>(List.of(line.split(" ", -1)));
        words.set(0, folder.resolve(words.getFirst().toString()));
        words.addFirst("view");
        Run run = Run.of(words.toArray());
        assertThat(run.status()).isPositive();
        assertThat(run.err()).contains(message);
    }
}
