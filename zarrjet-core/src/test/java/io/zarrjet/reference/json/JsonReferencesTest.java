package io.zarrjet.reference.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.inspect.Digest;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReferencesTest {
    /// The metadata of `t`, which has four chunks of two bytes.
    static final String NODES = """
            ".zgroup": "{\\"zarr_format\\": 2}",
            "t/.zarray": {"zarr_format": 2, "shape": [8], "chunks": [2], "dtype": "|u1", "fill_value": 99,
                          "order": "C", "compressor": null, "filters": null}""";

    @TempDir
    Path folder;

    @BeforeEach
    void writeTargets() throws IOException {
        Files.write(folder.resolve("a.bin"), new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
        Files.write(folder.resolve("part007.bin"), new byte[] {70, 71});
    }

    static byte[] read(String location, StoreOptions store) {
        try (OpenedSource source = Sources.open(location, ZarrOptions.readOnly().withStore(store));
                NdArray values = ((ZarrArray) source.array()).read()) {
            return values.segment().toArray(ValueLayout.JAVA_BYTE);
        }
    }

    private String write(String json) throws IOException {
        return Files.writeString(folder.resolve("a.json"), json.replace("NODES", NODES)) + "/t";
    }

    private byte[] read(String json) throws IOException {
        return read(write(json), StoreOptions.defaults());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void versionZeroHasRangesWholeFilesAndBytesInAnyOrder(String charset) throws IOException {
        String json = """
                \uFEFF{"t/1": ["part007.bin"], "t/0": "xx", "t/0": ["a.bin", 4, 2], NODES, "t/3": "base64:/wE="}
                """.replace("NODES", NODES);
        Files.write(folder.resolve("a.json"), json.getBytes(Charset.forName(charset)));
        assertThat(read(folder + "/a.json/t", StoreOptions.defaults())).containsExactly(4, 5, 70, 71, 99, 99, -1, 1);
    }

    @Test
    void templatesAndGenMayComeAfterTheirUse() throws IOException {
        assertThat(read("""
                {"gen": [{"key": "t/{{i // 2}}", "url": "{{u}}.bin", "offset": "{{(6 - i) * 2 - i}}", "length": "2",
                          "dimensions": {"i": {"start": 2, "stop": 5, "step": 2}}}],
                 "refs": {NODES, "t/0": ["{{f(n=7)}}"], "t/3": ["{{u}}.bin", 8, 2]},
                 "templates": {"u": "a", "f": "part{{'%03d' % n}}.bin"}, "note": 1, "version": 1}
                """)).containsExactly(70, 71, 6, 7, 0, 1, 8, 9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {{ -7 // 2 }} {{ -7 % 2 }}; -4 1
            {{ 1 + 2 * (3 - 1) }};      5
            {{ 'a' ~ 2 * 3 + "b" }};    a6b
            """)
    void arithmeticIsPythons(String template, String text) {
        assertThat(Template.parse(template).render(Map.of(), Templates.NONE)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{ ''.__class__ }}",
                "{% for i in x %}",
                "{{ 9 ** 9 }}",
                "{{ 'a' * 9 }}",
                "{{ 1 / 2 }}",
                "{{ 1 // 0 }}",
                "{{ nobody }}",
                "{{ range(stop=1) }}",
                "{{ 9223372036854775807 + 1 }}",
                "{{ 1"
            })
    void aTemplateIsNoCode(String template) {
        assertThatThrownBy(() -> Template.parse(template).render(Map.of(), Templates.NONE))
                .isInstanceOf(InvalidMetadataException.class)
                .hasMessageStartingWith("the template");
    }

    @Test
    void limitsAreCheckedBeforeTheWork() {
        assertThatThrownBy(() -> Template.parse("{{" + "(".repeat(4000))).hasMessageContaining("256 terms");
        assertThatThrownBy(() -> read("""
                {"version": 1, "gen": [{"key": "t/{{i}}", "url": "a",
                 "dimensions": {"i": {"stop": 4000000000}, "j": {"stop": 4000000000000}}}]}
                """))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("20000000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {NODES, "t/0": ["a.bin", -1, 2]};   the reference "t/0" needs an offset
            {NODES, "t/0": ["a.bin", 1]};       the reference "t/0" needs an offset
            {NODES, "t/0": null};               the reference "t/0" must be
            {NODES, "t/0": "base64:*"};         not valid Base64
            {NODES, "../0": "x"};               is not a key
            {NODES, "t/0": ["a.bin", 1;         cut short
            {"version": 2, "refs": {NODES}};    version 2
            """)
    void aDamagedFileIsNamed(String json, String problem) {
        assertThatThrownBy(() -> read(json))
                .hasMessageStartingWith(folder.resolve("a.json") + ": ")
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ["gone.bin", 0, 2];  t/1: the reference to 2 bytes at 0 of gone.bin: there is no such file
            ["gone.bin"];        t/1: the reference to gone.bin: there is no such file
            ["a.bin", 9, 2];     t/1: the reference to 2 bytes at 9 of a.bin: the file has only 10 bytes
            ["a.bin", 90, 2];    t/1: the reference to 2 bytes at 90 of a.bin: the file has only 10 bytes
            """)
    void aBrokenReferenceIsNamedAndNeverFill(String reference, String problem) throws IOException {
        String local = write("{NODES, \"t/0\": [\"a.bin\", 0, 2], \"t/1\": " + reference + "}");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            for (String location : List.of(local, server.url() + "/a.json/t")) {
                assertThatThrownBy(() -> read(location, StoreOptions.defaults()))
                        .isInstanceOf(CorruptDataException.class)
                        .hasMessageEndingWith(problem);
                try (OpenedSource source = Sources.open(location)) {
                    assertThatThrownBy(() -> Digest.of(source.array())).hasMessageEndingWith(problem);
                }
            }
        }
    }

    @Test
    void neighboursInOneFileShareARequest() throws IOException {
        write("{NODES, \"t/0\": [\"a.bin\", 8, 2], \"t/1\": [\"a.bin\", 0, 2], \"t/2\": [\"a.bin\", 2, 2]}");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThat(read(server.url() + "/a.json/t", StoreOptions.defaults()))
                    .containsExactly(8, 9, 0, 1, 2, 3, 99, 99);
            assertThat(server.requests().stream()
                            .filter(request -> request.key().equals("a.bin")))
                    .hasSize(1);
        }
    }

    @Test
    void aCopyDoesNotOverwriteWhatItsReferencesLeadTo() throws IOException {
        try (ZarrArray array =
                Zarr.newArray(DataType.UINT8, 2).compressor(Compressor.none()).create(folder.resolve("z"))) {
            array.write(NdArray.scalar(DataType.UINT8, 5));
        }
        String source = write("{NODES, \"t/0\": [\"z/c/0\"]}");
        assertThatThrownBy(() -> {
                    try (ZarrCopy copy = ZarrCopy.open(
                            source, folder + "/z", CopyOptions.defaults().withOverwrite(true))) {
                        copy.run();
                    }
                })
                .hasMessageContaining("t/0");
        assertThat(read(source, StoreOptions.defaults())).startsWith(5, 5);
    }

    @Test
    void theTableFindsAndListsWhatAMapDoes() {
        Random random = new Random(19);
        KeyTable table = new KeyTable();
        SortedMap<String, Long> model = new TreeMap<>();
        for (long i = 0; i < 30_000; i++) {
            String key = List.of("a", "a.b", "a/b", "ab", "a0").get(random.nextInt(5)) + "/" + random.nextInt(9000);
            table.addRange(key, "file", 0, i);
            model.put(key, i);
        }
        table.sort();
        try (Targets targets = new Targets(folder.toString(), false, StoreOptions.defaults())) {
            JsonReferences keys = new JsonReferences(table, Templates.NONE, targets);
            model.forEach((key, size) -> assertThat(keys.find(key).size()).isEqualTo(size));
            assertThat(keys.list("a/").map(Map.Entry::getKey).toList())
                    .isEqualTo(List.copyOf(model.subMap("a/", "a0").keySet()));
            assertThat(keys.listTop("")).hasSize(4);
        }
    }

    @Test
    void genHasFewDimensions() {
        String dimensions =
                IntStream.range(0, 33).mapToObj(i -> "\"d" + i + "\": [0]").collect(Collectors.joining(","));
        assertThatThrownBy(() -> read("{\"version\": 1, \"gen\": [{\"key\": \"k\", \"url\": \"a\", \"dimensions\": {"
                        + dimensions + "}}]}"))
                .hasMessageContaining("limit of 32 dimensions");
    }

    @Test
    void versionZeroMaySayThatItIs() throws IOException {
        assertThat(read("{\"version\": 0, NODES, \"t/0\": [\"a.bin\", 4, 2]}")).startsWith(4, 5, 99);
    }
}
