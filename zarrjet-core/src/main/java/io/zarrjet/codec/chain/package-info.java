/// The codec chain: how one chunk's elements become bytes, through transposes, filters, shards and compressors.
///
/// Not exported. It imports the codecs, `io.zarrjet.nd`, `io.zarrjet.work` and `io.zarrjet.io`, and never a store.
package io.zarrjet.codec.chain;
