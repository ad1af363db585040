package io.zarrjet.releases;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.store.Condition;
import io.zarrjet.store.bucket.ObjectState;
import io.zarrjet.store.bucket.WriteLabels;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Writers of different releases may share a bucket, and each learns from the others' labels what became of a put.
class ReleasedLabelsTest {
    private static final String FIRST = "11111111-1111-4111-8111-111111111111";
    private static final String SECOND = "22222222-2222-4222-8222-222222222222";
    private static final String THIRD = "33333333-3333-4333-8333-333333333333";

    /// The metadata of a document that release 0.2 has put three times. It must never change.
    private static final Map<String, String> SAMPLE =
            Map.of("zarrjet-write", THIRD, "zarrjet-replaced", "tag2", "zarrjet-after", SECOND + " " + FIRST);

    private final WriteLabels labels = new WriteLabels(field -> field);

    @Test
    void theyStillTellWhichPutsADocumentBuildsOn() {
        assertThat(labels.stateOf("\"tag3\"", SAMPLE::get))
                .isEqualTo(new ObjectState("\"tag3\"", List.of(THIRD, SECOND, FIRST), "tag2"));
    }

    @Test
    void thoseThatAreWrittenTodayAreTheSame() {
        assertThat(labels.forPut("zarr.json", FIRST, Condition.IF_ABSENT))
                .isEqualTo(Map.of("zarrjet-write", FIRST, "zarrjet-replaced", "nothing"));
        labels.noteRead("zarr.json", () -> new ObjectState("\"tag2\"", List.of(SECOND, FIRST), "tag1"));
        assertThat(labels.forPut("zarr.json", THIRD, new Condition.IfVersion("\"tag2\"")))
                .isEqualTo(SAMPLE);
    }
}
