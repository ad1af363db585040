/// Turns selections into chunk jobs and runs them: reads, writes, caches, resizing. Not exported.
///
/// It imports every lower package, and never `io.zarrjet` itself.
package io.zarrjet.engine;
