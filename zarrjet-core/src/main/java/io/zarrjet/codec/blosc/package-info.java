/// The Blosc 1 container and its own compressor, BloscLZ. Not exported.
///
/// A frame is a 16-byte header, the offset of each block, and the blocks. A block is shuffled by itself, and then
/// stored as one stream, or split into a stream for each byte of an element. A stream is its length and its compressed
/// bytes, or its plain bytes where the length equals the decoded one. A frame that would not shrink holds a plain copy
/// after the header instead.
///
/// It imports the `contract`, `compress` and `shuffle` packages beside it, and `io.zarrjet.io`.
package io.zarrjet.codec.blosc;
