/// Byte sources, counters and the exceptions that every other package throws.
///
/// This is the lowest layer: it imports only `io.zarrjet.io.memory`.
package io.zarrjet.io;
