package io.zarrjet.tiff.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.fuzz.TreeSampler.Outcome;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class TiffSeedsTest {
    @Test
    void theSeedsAreRead() throws IOException {
        assertThat(TiffFuzzer.seeds().stream().map(TiffFuzzer::read))
                .isNotEmpty()
                .allMatch(Outcome::isWhole);
    }
}
