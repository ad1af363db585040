/// Converts and rechunks arrays and hierarchies under a memory limit: start at [io.zarrjet.copy.ZarrCopy]. It may
/// import all of the core, and nothing in the core imports it.
package io.zarrjet.copy;
