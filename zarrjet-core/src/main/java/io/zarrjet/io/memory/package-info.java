/// Native memory, pooled scratch, calls to C, and the loops that move bytes in memory and through channels. Not
/// exported.
///
/// It imports only `io.zarrjet.io`.
package io.zarrjet.io.memory;
