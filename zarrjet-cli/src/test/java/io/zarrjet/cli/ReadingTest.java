package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
    @TempDir
    Path folder;

    private Path volume;

    @BeforeEach
    void create() {
        volume = Run.volume(folder.resolve("volume"));
    }

    @Test
    void digestGoesOnAfterAFailureAndHidesSecrets() throws Exception {
        byte[] raw = Run.of("cat", volume, "--format", "raw").bytes();
        assertThat(raw).hasSize(420).startsWith(1, 0, 2, 0);
        String expected =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(raw));
        try (FolderServer server = new FolderServer(folder)) {
            Run run = Run.of("digest", folder.resolve("none"), volume, server.url("volume?token=secret"));
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out().lines())
                    .containsExactly(expected + "  " + volume, expected + "  " + server.url("volume"));
            assertThat(run.err()).hasLineCount(1).startsWith(folder.resolve("none") + ": ");
        }
    }

    @Test
    void anUnknownCodecFailsTheDigestOfAnEmptyArrayButNotItsInfo() throws IOException {
        Path empty = Run.store(
                folder.resolve("empty"),
                NdArray.allocate(DataType.INT8, 0),
                b -> b.chunks(1).compressor(Compressor.gzip(1)));
        Files.writeString(
                empty.resolve("zarr.json"),
                Files.readString(empty.resolve("zarr.json")).replace("gzip", "mystery"));
        assertThat(Run.of("digest", empty).err()).contains("mystery");
        assertThat(Run.ok("info", empty)).contains("mystery(level=1)");
    }

    @Test
    void absentChunksFailOnlyWhenAsked() throws IOException {
        Files.delete(volume.resolve("c/1/1/0"));
        assertThat(Run.of("digest", volume).status()).isZero();
        assertThat(Run.of("digest", volume, "--fail-on-missing").err()).contains("c/1/1/0");
    }

    @Test
    void infoAndExplainReadNoChunk() {
        Run info = Run.of("info", volume, "--stats");
        assertThat(info.out()).contains("[5, 6, 7], 420 B", "Shards      [4, 4, 8], 4 in all", "4 of 4 shards");
        assertThat(Run.ok("info", volume, "--json"))
                .contains("\"shape\": [5, 6, 7]", "\"stored_shards\": 4", "\"stored_bytes\": 1104");
        Run explain = Run.of("explain", volume, "--slice", "0, 0, :2", "--stats");
        assertThat(explain.out()).contains("Chunks    1\n", "Requests  2\n", "Wanted    4 B");
        assertThat(List.of(info.err(), explain.err())).allMatch(err -> err.startsWith("{\"store_reads\": 0,"));
    }

    @Test
    void infoShowsATreeWithTheNodesThatFail() throws IOException {
        Path root = folder.resolve("root");
        try (ZarrGroup group = Zarr.createGroup(root)) {
            Zarr.newArray(DataType.INT8, 4).chunks(2).create(group, "a/x");
            group.createGroup("b");
        }
        Files.writeString(root.resolve("b/zarr.json"), "{");
        Run run = Run.of("info", root);
        assertThat(run.out()).contains("├── a/\n│   └── x  int8 [4], chunks [2]\n└── b  error: ");
        assertThat(run.status()).isEqualTo(1);
        assertThat(Run.of("info", root, "--json").out()).contains("\"a/x\": {", "\"b\": {\"error\": ");
    }

    @Test
    void infoAndVerifyManageWithoutListing() throws IOException {
        Zarr.createGroup(folder.resolve("group")).close();
        try (FolderServer server = new FolderServer(folder)) {
            assertThat(Run.ok("info", server.url("volume"))).contains("Stored      unknown");
            assertThat(Run.ok("info", server.url("group"))).contains("Members     unknown");
            assertThat(Run.ok("verify", server.url("volume"))).isEqualTo("Decoded 18 chunks of 1 array: 0 problems\n");
        }
    }

    @Test
    void catWritesEachFormat() {
        String slice = "--slice=:2, :2, 1::-1";
        assertThat(Run.ok("cat", volume, slice)).isEqualTo("2 1\n9 8\n\n44 43\n51 50\n");
        assertThat(Run.ok("cat", volume, slice, "--format=csv")).isEqualTo("2,1\n9,8\n44,43\n51,50\n");
        assertThat(Run.ok("cat", volume, slice, "--format=json"))
                .isEqualToIgnoringWhitespace("[[[2,1],[9,8]],[[44,43],[51,50]]]");
        assertThat(Run.ok("cat", volume, "--slice", "-1,-1,-1", "--format=json"))
                .isEqualTo("210\n");
        assertThat(Run.ok("cat", volume, "--slice", ":2,:0", "--format=json")).isEqualTo("[[], []]\n");
        assertThat(Run.of("cat", volume, "--slice", "5").status()).isEqualTo(2);
    }

    @Test
    void catKeepsJsonStrictAndCsvInert() {
        Path reals = Run.store(folder.resolve("reals"), NdArray.of(new float[] {-1.5f, Float.NaN}));
        assertThat(Run.ok("cat", reals, "--format=json")).isEqualTo("[-1.5, \"NaN\"]\n");
        assertThat(Run.ok("cat", reals, "--format=csv")).isEqualTo("-1.5\nNaN\n");
        Path texts =
                Run.store(folder.resolve("texts"), NdArray.of(new String[] {"=1+1", " @x", "a,\"b\"", "", "x;-2"}));
        assertThat(Run.ok("cat", texts, "--format=csv")).isEqualTo("'=1+1\n' @x\n\"a,\"\"b\"\"\"\n\"\"\n\"x;-2\"\n");
        DataType type = DataType.struct(List.of(
                new DataType.Field("=when", DataType.datetime("s", 1)),
                new DataType.Field("p", DataType.INT8, List.of(2L))));
        Path records = Run.store(folder.resolve("records"), NdArray.allocate(type, 1), b -> b.zarrFormat(2));
        assertThat(Run.ok("cat", records, "--format=csv")).isEqualTo("'=when,p[0],p[1]\n1970-01-01T00:00:00Z,0,0\n");
    }

    @Test
    void aFailedCatKeepsTheOldFile() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        Files.writeString(volume.resolve("c/1/1/0"), "damaged");
        assertThat(Run.of("cat", volume, "-o", file).status()).isEqualTo(1);
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("volume", "out.csv");
    }

    @Test
    void diffGivesTheFirstDifferenceWhateverTheLayouts() {
        NdArray values = Zarr.openArray(volume).read();
        Path same =
                Run.store(folder.resolve("same"), values, b -> b.zarrFormat(2).chunks(5, 1, 3));
        assertThat(Run.ok("diff", volume, same)).isEmpty();
        values.set(-7, 4, 0, 0);
        values.set(-8, 3, 5, 6);
        Run run = Run.of("diff", volume, Run.store(folder.resolve("other"), values));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("first difference at [3, 5, 6]: 168 and -8\n");
        assertThat(Run.of("diff", volume, Run.store(folder.resolve("flat"), values.reshape(210)))
                        .out())
                .contains("shapes differ");
        assertThat(Run.of("diff", volume, Run.store(folder.resolve("u"), values.as(DataType.UINT16)))
                        .out())
                .contains("types differ");
    }

    @Test
    void diffComparesGroupsArrayByArray() {
        try (ZarrGroup one = Zarr.createGroup(folder.resolve("one"));
                ZarrGroup two = Zarr.createGroup(folder.resolve("two"))) {
            Zarr.newArray(DataType.STRING, 2).create(one, "s").write(NdArray.of(new String[] {"a", "b"}));
            Zarr.newArray(DataType.STRING, 2).create(two, "s").write(NdArray.of(new String[] {"a", "c"}));
            Zarr.newArray(DataType.INT8, 2).create(two, "t");
            assertThat(Run.of("diff", one.location(), two.location()).out().lines())
                    .containsExactly("s: first difference at [1]: \"b\" and \"c\"", "t: only in " + two.location());
        }
    }

    @ParameterizedTest
    @CsvSource({"--read_all, 4", "--concurrent_chunks=3, 4", "--inner-chunks, 36"})
    void benchReadReadsEveryChunk(String flag, int reads) {
        Run run = Run.of("bench", "read", volume, flag, "--stats");
        assertThat(run.out()).startsWith("Domain shape [5, 6, 7]\n").containsPattern("\nDecoded in \\d+\\.\\d\\dms\n$");
        long counted = Long.parseLong(
                run.err().substring(run.err().indexOf(' ') + 1, run.err().indexOf(',')));
        assertThat(counted).isGreaterThanOrEqualTo(reads);
    }

    @Test
    void benchReadFailsOnDamage() throws IOException {
        Files.writeString(volume.resolve("c/1/1/0"), "damaged");
        Run run = Run.of("bench", "read", volume, "--concurrent_chunks", 2);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("c/1/1/0");
    }

    @Test
    void aMalformedOrSurplusUrlIsShownWithoutItsSecrets() {
        assertThat(Run.of("digest", "none://key:sec/ret@bucket/a").err()).startsWith("none://bucket/a: ");
        assertThat(Run.of("info", volume, "none://me:secret@host/a@b?token=secret")
                        .err())
                .contains("\"none://host/a@b\"");
    }

    @Test
    void theRatioOfAShardedArraySaysThatItAssumesFullShards() {
        assertThat(Run.ok("info", volume)).containsPattern("compression ratio [0-9.]+ if they are full");
    }

    @Test
    void diffSeesAnArrayThatStaleConsolidatedMetadataLacks() throws IOException {
        Zarr.createGroup(folder.resolve("one")).consolidate();
        Zarr.createGroup(folder.resolve("two")).consolidate();
        Files.move(volume, folder.resolve("two/late"));
        assertThat(Run.of("diff", folder.resolve("one"), folder.resolve("two")).out())
                .startsWith("late: only in ");
    }
}
