package io.zarrjet.icechunk.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.fuzz.TreeSampler.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class IcechunkSeedsTest {
    /// A file in memory has no time or ETag to compare with those that some virtual chunks record.
    @Test
    void theSeedsAreRead() {
        List<Outcome> outcomes =
                IcechunkFuzzer.seeds().stream().map(IcechunkFuzzer::read).toList();
        assertThat(outcomes).filteredOn(Outcome::isWhole).hasSizeGreaterThan(20);
        assertThat(outcomes.stream()
                        .flatMap(outcome -> outcome.refusals().stream())
                        .map(Throwable::getMessage))
                .filteredOn(message -> !message.contains("must be checked"))
                .isEmpty();
    }
}
