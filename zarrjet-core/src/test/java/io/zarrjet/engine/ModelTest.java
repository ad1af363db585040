package io.zarrjet.engine;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random calls on random arrays give what a plain model gives. `-Dzarrjet.seeds=N` runs N times as many, and
/// `-Dzarrjet.firstSeed` starts elsewhere.
class ModelTest {
    @TempDir
    Path folder;

    @Test
    void smallArraysAgreeWithTheModel() {
        run(150, false, 10);
    }

    @Test
    void arraysLargeEnoughForThreadsAndSlabsAgreeWithTheModel() {
        run(8, true, 5);
    }

    private void run(int seeds, boolean large, int steps) {
        long first = Long.getLong("zarrjet.firstSeed", 0);
        List<AssertionError> failures = new ArrayList<>();
        for (long seed = first;
                seed < first + seeds * Long.getLong("zarrjet.seeds", 1) && failures.size() < 3;
                seed++) {
            Scenario scenario = null;
            try {
                scenario = new Scenario(seed, large, folder);
                scenario.run(steps);
            } catch (RuntimeException | AssertionError e) {
                failures.add(new AssertionError("seed " + seed + "\n" + (scenario == null ? "" : scenario.log()), e));
            }
        }
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.getFirst()::addSuppressed);
            throw failures.getFirst();
        }
    }
}
