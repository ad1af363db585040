package io.zarrjet.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.fuzz.MemoryFiles;
import io.zarrjet.io.ByteRange;
import io.zarrjet.join.Concatenation;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.key.NamePattern;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamePatternTest {
    private static final StoreTraits BUCKET = StoreTraits.remote(1, 0);

    /// No path on Linux can have half a surrogate pair, and none on Windows the rest.
    private static final String NO_PATH = "12:00<\uD800>.nc";

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            *.nc;           a.nc b.nc 12:00.nc a|b.nc *.nc
            ?.nc;           a.nc b.nc *.nc
            ??:*;           12:00.nc
            [a-c].nc;       a.nc b.nc
            [!a].nc;        b.nc *.nc
            a[-^]b;         a-b a^b
            a[x\\-]b;       a-b a\\b
            {a,12:*}.nc;    a.nc 12:00.nc
            a|b.nc;         a|b.nc
            \\*.nc;         *.nc
            a,b};           a,b}
            ?;              😀
            """)
    void aPatternMatchesAsInAShell(String pattern, String matches) {
        Stream<String> names = Stream.of(
                "a.nc", "b.nc", "A.NC", "axnc", "12:00.nc", "a|b.nc", "*.nc", "a-b", "a^b", "a\\b", "a,b}", "😀");
        assertThat(names.filter(new NamePattern(pattern, BUCKET)::matches)).containsExactly(matches.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[a", "[]", "[!]", "[z-a]", "{a", "{a,{b}}", "a\\"})
    void aMalformedPatternIsRefused(String pattern) {
        assertThatThrownBy(() -> new NamePattern(pattern, BUCKET)).isInstanceOf(PatternSyntaxException.class);
    }

    @Test
    void aKeyThatCanBeNoPathIsMatched() {
        MemoryFiles.serve(Map.of("day/" + NO_PATH, new byte[0], "day/a.txt", new byte[0]));
        assertThat(Concatenation.expand(List.of(MemoryFiles.ROOT + "*/12:*.nc"), StoreOptions.defaults()))
                .containsExactly(MemoryFiles.ROOT + "day/" + NO_PATH);
    }

    @Test
    void aKeyThatCanBeNoPathIsTheRelativeTargetOfAReference() {
        MemoryFiles.serve(Map.of("set/" + NO_PATH, new byte[] {4, 5, 6}));
        try (Targets targets = new Targets(MemoryFiles.ROOT + "set/", false, StoreOptions.defaults());
                Snapshot file = targets.at(NO_PATH).open(0, 3, ByteRange.ALL)) {
            assertThat(file.toByteArray()).containsExactly(4, 5, 6);
        }
    }
}
