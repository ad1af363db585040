/// Data types, regions, selections and arrays in memory.
///
/// It imports `io.zarrjet.io` and its own sub-packages, which are not exported.
package io.zarrjet.nd;
