package io.zarrjet.copy.source;

import io.zarrjet.engine.StoredArray;
import java.util.List;
import java.util.function.Supplier;

/// What a copy knows of a source that steps have derived from another.
///
/// @param description the steps' choices, and empty if there are no steps
/// @param warnings those so far, as reading may add to them
/// @param viewed the first source's Zarr arrays that are read through views
/// @param inputs the locations of further sources
public record DerivedSource(
        String description, Supplier<List<String>> warnings, List<StoredArray> viewed, List<String> inputs) {
    public static final DerivedSource NONE = new DerivedSource("", List::of, List.of(), List.of());

    public boolean hasSteps() {
        return !description.isEmpty();
    }
}
