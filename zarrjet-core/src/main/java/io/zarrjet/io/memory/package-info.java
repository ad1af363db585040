/// Native memory, pooled scratch and the loops that move bytes through channels. Not exported.
///
/// It imports only `io.zarrjet.io`.
package io.zarrjet.io.memory;
