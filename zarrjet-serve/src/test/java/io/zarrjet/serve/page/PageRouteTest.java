package io.zarrjet.serve.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageRouteTest {
    private static final String WHOLE = "&left=0&top=0&dx=1&dy=1";

    @TempDir
    Path folder;

    private ViewedServer server;

    @AfterEach
    void stop() {
        server.close();
    }

    private byte[] bytes(String route, int status) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(server.address() + route).toURL().openConnection();
        try (InputStream in =
                connection.getResponseCode() == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] body = in.readAllBytes();
            assertThat(connection.getResponseCode())
                    .as(() -> route + ": " + new String(body, StandardCharsets.UTF_8))
                    .isEqualTo(status);
            return body;
        }
    }

    private String refusal(String route, int status) throws IOException {
        return new String(bytes("viewer/" + route, status), StandardCharsets.UTF_8);
    }

    /// Without white space, and with single quotes.
    private String json(String route) throws IOException {
        return refusal(route, 200).replaceAll("\\s", "").replace('"', '\'');
    }

    private BufferedImage tile(String query) throws IOException {
        return ImageIO.read(new ByteArrayInputStream(bytes("viewer/tile?" + query, 200)));
    }

    private static int grey(double fraction) {
        return 0xff000000 | ColorMap.GRAY.at(Math.round(fraction * 254) / 254.0);
    }

    @Test
    void theFirstScreenOfAHugePyramidReadsFewChunks() throws IOException {
        server = new ViewedServer(ViewedSamples.slide(folder));
        assertThat(json("node")).contains("'plane':[0,1]");
        assertThat(json("histogram?at=0,0&y=0&x=1")).contains("'range':[180.0,180.0]");
        double step = 100_000 / 900.0;
        for (int i = 0; i < 16; i++) {
            BufferedImage tile = tile("at=0,0&y=0&x=1&map=gray&layers=0,0,254&dx=" + step + "&dy=" + step + "&left="
                    + i % 4 * 256 * step + "&top=" + i / 4 * 256 * step);
            assertThat(tile.getRGB(0, 0)).as("level 7").isEqualTo(grey(160 / 254.0));
        }
        // The documents of the group and of three levels, 4 chunks for the histogram and 16 for the tiles.
        assertThat(server.counters.storeReads()).isBetween(20L, 30L);
        assertThat(tile("at=0,0&y=0&x=1&map=gray&layers=0,0,254" + WHOLE).getRGB(9, 9))
                .isEqualTo(grey(20 / 254.0));
        assertThat(json("value?at=99999,3")).contains("'labels':['49999.5','1.5']", "'values':['20']");
    }

    @Test
    void aTileHasEachDecodedValueInItsPlace() throws IOException {
        server = new ViewedServer(ViewedSamples.climate(folder));
        String plane = "path=t2m&map=gray&layers=0,220,229&at=2,0,0";
        BufferedImage northUp = tile(plane + "&y=1&x=2&left=0&top=9&dx=0.25&dy=-0.5");
        BufferedImage turned = tile(plane + "&y=2&x=1" + WHOLE);
        for (int i = 0; i < 9; i++) {
            for (int j = 0; j < 18; j++) {
                int expected = grey((i + j / 100.0) / 9);
                assertThat(northUp.getRGB(4 * j + 3, 17 - 2 * i)).isEqualTo(expected);
                assertThat(turned.getRGB(i, j)).isEqualTo(expected);
            }
        }
        String row = "path=t2m&map=gray&layers=0,220,220.17&at=2,0,0&y=1&x=2&left=0&top=0&dy=1&dx=";
        for (double step : new double[] {1.3, 3}) {
            BufferedImage sampled = tile(row + step);
            for (int pixel = 0; pixel < 6; pixel++) {
                assertThat(sampled.getRGB(pixel, 0) & 0xff).isCloseTo(15 * (int) ((pixel + 0.5) * step), within(1));
            }
        }
        assertThat(turned.getRGB(9, 0) >>> 24).as("outside").isZero();
        assertThat(tile("path=t2m&map=gray&layers=0,0,1&at=0,0,0&y=1&x=2" + WHOLE)
                                .getRGB(0, 0)
                        >>> 24)
                .as("missing")
                .isZero();
        assertThat(tile(plane + "&y=1&x=2&left=-999&top=0&dx=1&dy=1").getRGB(0, 0) >>> 24)
                .isZero();
    }

    @Test
    void pointsAndSeriesHaveTheirCoordinates() throws IOException {
        server = new ViewedServer(ViewedSamples.climate(folder));
        assertThat(json("value?path=t2m&at=1,8,17")).contains("['2020-02-30','40','170']", "['218.17']");
        assertThat(json("value?path=t2m&at=0,0,0")).contains("['missing']");
        assertThat(json("value?path=time&at=2")).contains("'values':['2020-03-01']");
        assertThat(json("series?path=t2m&at=0,0,0&along=0")).contains("'values':[null,210.0,220.0,230.0]");
        assertThat(json("labels?path=zonal/wind&at=1"))
                .as("from the group above")
                .isEqualTo("['-30']");
        assertThat(json("node?path=t2m")).contains("'plane':[1,2]", "'upward':true", "['Shape','4\\u00D79\\u00D718']");
    }

    @Test
    void anArrayByItselfFindsItsCoordinates() throws IOException {
        server = new ViewedServer(ViewedSamples.climate(folder).resolve("t2m"));
        assertThat(json("labels?at=3,0,1")).isEqualTo("['2020-03-02','-40','10']");
        assertThat(refusal("node?path=lat", 404)).contains("has no member");
    }

    @Test
    void channelsAddAsLight() throws IOException {
        server = new ViewedServer(ViewedSamples.hostile(folder));
        String plane = "path=cells&map=channels&at=0,1,0,0&y=2&x=3" + WHOLE;
        assertThat(tile(plane + "&layers=0,0,254,1,0,254").getRGB(5, 5)).isEqualTo(0xff8000ff);
        assertThat(tile(plane + "&layers=1,0,254").getRGB(5, 5)).isEqualTo(0xff0000ff);
        assertThat(tile(plane + "&layers=").getRGB(5, 5)).isEqualTo(0xff000000);
        assertThat(tile(plane.replace("channels", "labels") + "&layers=1,0,1").getRGB(5, 5))
                .isEqualTo(0xff000000 | ColorMap.ofLabel(254));
    }

    @Test
    void aDamagedChunkFailsOnlyWhatNeedsIt() throws IOException {
        server = new ViewedServer(ViewedSamples.hostile(folder));
        String plane = "path=damaged&at=0,0&y=0&x=1&map=gray&layers=0,0,7";
        assertThat(refusal("tile?" + plane + WHOLE, 500)).contains("damaged/c/0/0");
        assertThat(refusal("value?" + plane, 500)).contains("damaged/c/0/0");
        assertThat(tile(plane + "&left=256&top=0&dx=1&dy=1").getRGB(0, 0)).isEqualTo(grey(1));
        assertThat(json("histogram?" + plane)).contains("'range':[7.0,7.0]", "damaged/c/0/0");
    }

    @Test
    void aReloadShowsWhatAnotherProgramWrote() throws IOException {
        server = new ViewedServer(ViewedSamples.hostile(folder));
        assertThat(json("value?path=damaged&at=0,64")).contains("'values':['7']");
        Files.delete(folder.resolve("damaged/c/0/1"));
        bytes("", 200);
        assertThat(json("value?path=damaged&at=0,64")).contains("'values':['0']");
    }

    @Test
    void everyTypeAndRankIsShown() throws IOException {
        try (ZarrGroup root = ViewedSamples.group(folder)) {
            ViewedSamples.array(root, "scalar", NdArray.scalar(DataType.INT64, Long.MAX_VALUE - 1), Map.of());
            ViewedSamples.array(root, "text", NdArray.of(new String[] {"a", "b"}, 1, 2), Map.of("n", Double.NaN));
            ViewedSamples.array(root, "mask", NdArray.of(new boolean[] {false, true}, 1, 2), Map.of());
            double[] extremes = {-Double.MAX_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};
            ViewedSamples.array(root, "wide", NdArray.of(extremes, 2, 2), Map.of());
            NdArray wave = NdArray.allocate(DataType.COMPLEX64, 2, 2);
            wave.fill(new Complex(3, -4));
            ViewedSamples.array(root, "photo", NdArray.allocate(DataType.UINT8, 9, 9, 3), Map.of());
            ViewedSamples.array(root, "wave", wave, Map.of());
            Zarr.newArray(DataType.INT8, 0, 3)
                    .chunks(1, 1)
                    .create(root, "empty")
                    .close();
            ViewedSamples.array(root, "badly packed", NdArray.of(new int[2], 2), Map.of("scale_factor", "x"));
        }
        Files.writeString(Files.createDirectory(folder.resolve("broken")).resolve("zarr.json"), "{");
        server = new ViewedServer(folder);
        assertThat(json("tree"))
                .contains("{'name':'broken','kind':'broken'", "{'name':'empty','kind':'array','shape':[0,3]}");
        assertThat(json("value?path=scalar")).contains("['9223372036854775806']");
        assertThat(json("value?path=text&at=0,1")).contains("'values':['b']");
        assertThat(json("node?path=text")).contains("'plane':[]", "['n','NaN']");
        assertThat(json("node?path=photo")).contains("'plane':[0,1]");
        assertThat(json("node?path=empty")).contains("'size':0");
        assertThat(json("node?path=badly+packed")).contains("'scene':null", "['scale_factor','x']");
        assertThat(json("value?path=wave&at=0,1")).contains("['3.0-4.0j']");
        String plane = "&at=0,0&y=0&x=1&map=gray" + WHOLE;
        assertThat(tile("path=wave&layers=0,0,10" + plane).getRGB(1, 1)).isEqualTo(grey(0.5));
        assertThat(tile("path=mask&layers=0,0,1" + plane).getRGB(0, 0, 2, 1, null, 0, 2))
                .containsExactly(grey(0), grey(1));
        assertThat(tile("path=wide&layers=0,-1.7e308,1.7e308" + plane).getRGB(0, 0, 2, 2, null, 0, 2))
                .containsExactly(grey(0), grey(1), grey(1), 0);
        assertThat(json("histogram?path=wide" + plane))
                .contains("'range':[-1.7976931348623157E308,1.7976931348623157E308]");
        assertThat(refusal("tile?path=text&layers=0,0,1" + plane, 400)).contains("needs numbers");
    }

    @Test
    void whatIsTooLargeIsRefusedOrSampledWithoutReadingIt() throws IOException {
        try (ZarrGroup root = ViewedSamples.group(folder)) {
            Zarr.newArray(DataType.UINT8, 1L << 33, 100_000)
                    .chunks(4096, 4096)
                    .create(root, "flat")
                    .close();
            Zarr.newArray(DataType.UINT8, 250_000).create(root, "long").close();
        }
        server = new ViewedServer(folder);
        assertThat(json("labels?path=flat&at=8589934591,0")).isEqualTo("['8589934591','0']");
        long before = server.counters.storeReads();
        String tile = "tile?path=flat&at=0,0&y=0&x=1&map=gray&layers=0,0,1&left=0&top=0&dx=400&dy=400";
        assertThat(refusal(tile, 400)).contains("zarrjet pyramid");
        assertThat(refusal("csv?path=flat&at=0,0&along=0", 400)).contains("zarrjet cat");
        assertThat(refusal("series?path=flat&at=0,0&along=0", 400)).contains("zarrjet cat");
        assertThat(server.counters.storeReads()).isEqualTo(before);
        assertThat(json("series?path=long&at=0&along=0")).startsWith("{'stride':3,'positions':[0.0,3.0,");
    }

    @Test
    void badParametersAndPathsAreRefused() throws IOException {
        ViewedSamples.climate(folder.resolve("beside"));
        server = new ViewedServer(ViewedSamples.climate(folder.resolve("served")));
        String good = "tile?path=t2m&at=0,0,0&y=1&x=2&map=gray&layers=0,0,1" + WHOLE;
        for (String bad :
                "at=4,0,0 at=-1,0,0 at=0,0 x=3 y=2 map=jet layers=1,0,1 layers=0,0 dx=NaN dy= top=1,2".split(" ")) {
            assertThat(refusal(good + "&" + bad, 400)).contains("the parameter \"" + bad.split("=")[0]);
        }
        for (String path : new String[] {"../beside/t2m", "%2e%2e/beside", "zonal/../../beside", folder + "/beside"}) {
            assertThat(refusal("node?path=" + path.replace('\\', '/'), 400)).contains("a name in a path");
        }
        assertThat(refusal("PageRoute.class", 404)).contains("no such file");
    }

    @Test
    void thePageAndItsLibrariesComeFromTheJars() throws IOException {
        server = new ViewedServer(ViewedSamples.climate(folder));
        assertThat(new String(bytes("", 200), StandardCharsets.UTF_8)).contains("viewer/main.js");
        for (String file : "main.js style.css leaflet.js leaflet.css uplot.js uplot.css".split(" ")) {
            assertThat(bytes("viewer/" + file, 200)).hasSizeGreaterThan(1000);
        }
    }
}
