/// Opens, creates, reads and writes Zarr arrays and groups. Start at `Zarr`.
///
/// The types here are thin: the work is done by the engine, the format and the codecs, which never import this package.
package io.zarrjet;
