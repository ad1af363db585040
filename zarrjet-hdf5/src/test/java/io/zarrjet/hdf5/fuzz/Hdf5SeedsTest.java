package io.zarrjet.hdf5.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.fuzz.TreeSampler.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class Hdf5SeedsTest {
    @Test
    void theSeedsOfNetcdfAreRead() throws IOException {
        assertThat(NetcdfFuzzer.seeds().stream().map(NetcdfFuzzer::read))
                .isNotEmpty()
                .allMatch(Outcome::isWhole);
    }

    @Test
    void theSeedsOfHdf5AreReadAlsoWithAWrongChecksum() throws IOException {
        List<byte[]> seeds = Hdf5Fuzzer.seeds();
        for (byte[] seed : seeds) {
            // From version 2 on, the superblock ends in a checksum.
            if (seed[8] >= 2) {
                seed[44]++;
                assertThat(NetcdfFuzzer.read(seed).refusals())
                        .singleElement()
                        .asString()
                        .contains("checksum");
            }
        }
        assertThat(seeds.stream().map(Hdf5Fuzzer::read)).isNotEmpty().allMatch(Outcome::isWhole);
    }
}
