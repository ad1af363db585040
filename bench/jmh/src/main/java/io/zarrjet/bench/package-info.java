/// Microbenchmarks in a warm JVM, on the exported API alone. `bench/micro` runs them.
@org.jspecify.annotations.NullMarked
package io.zarrjet.bench;
