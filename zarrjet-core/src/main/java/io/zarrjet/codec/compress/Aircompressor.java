package io.zarrjet.codec.compress;

import io.airlift.compress.v3.MalformedInputException;
import io.zarrjet.io.memory.BundledLibrary;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// The C libraries that come inside aircompressor's jar.
///
/// Its own bindings link every function that it knows, each with a signature of its own, which costs more at start-up
/// than decoding a small array does.
final class Aircompressor {
    private Aircompressor() {}

    /// The named functions of a library, in order, or null if it cannot be loaded here.
    static MemorySegment @Nullable [] functions(String library, String... names) {
        return new BundledLibrary(MalformedInputException.class, "/aircompressor", library).functions(names);
    }
}
