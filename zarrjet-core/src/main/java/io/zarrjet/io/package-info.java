/// Byte sources, counters and the exceptions that every other package throws.
///
/// This is the lowest layer: it imports only its own sub-packages, which are not exported.
package io.zarrjet.io;
