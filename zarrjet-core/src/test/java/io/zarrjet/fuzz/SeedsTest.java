package io.zarrjet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/// A seed that is refused would keep its fuzzer at the parser's door.
class SeedsTest {
    @Test
    void theSeedsOfReferencesAndN5AreRead() {
        assertThat(ReferencesFuzzer.seeds().stream()
                        .map(seed -> ReferencesFuzzer.read(seed.getBytes(StandardCharsets.UTF_8))))
                .allMatch(TreeSampler.Outcome::isWhole);
        assertThat(N5Fuzzer.seeds().stream().map(N5Fuzzer::read)).allMatch(TreeSampler.Outcome::isWhole);
    }

    @Test
    void theSeedsOfTheChunkIndexAreUsedWithoutAWarning() {
        List<String> warnings = new ArrayList<>();
        assertThat(ChunkIndexFuzzer.seeds()).isNotEmpty().allSatisfy(seed -> ChunkIndexFuzzer.use(seed, warnings::add));
        assertThat(warnings).isEmpty();
    }

    @Test
    void theSeedsOfTextsAreAccepted() {
        assertThat(SelFuzzer.seeds()).allMatch(SelFuzzer::selects);
        assertThat(WhereFuzzer.seeds()).allMatch(WhereFuzzer::isCondition);
    }

    @Test
    void theSeedsOfPcodecDecodeAlikeEveryTime() throws IOException {
        assertThat(PcodecFuzzer.seeds()).hasSizeGreaterThan(10).allSatisfy(PcodecFuzzer::fuzzerTestOneInput);
    }
}
