package io.zarrjet.codec.contract;

import io.zarrjet.codec.Codec;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Runs;
import java.lang.foreign.MemorySegment;

/// A codec whose output is made of blocks that decode by themselves.
///
/// A partial read then decodes only the blocks that it needs. A whole chunk needs no buffer: each block goes
/// straight to or from the rows of the caller's array.
public interface BlockCodec extends Codec {
    /// From [#encodePadded]: the caller must pad the chunk itself.
    long DECLINED = 0;

    /// As [#encode(MemorySegment, MemorySegment)], from memory of any kind.
    long encode(Runs in, MemorySegment out);

    /// As [#encode(Runs, MemorySegment)], for a chunk of `size` bytes. Each of its given rows is a run.
    long encodePadded(Runs rows, Padding padding, long size, MemorySegment out);

    @Override
    default long encode(MemorySegment in, MemorySegment out) {
        return encode(Runs.of(in), out);
    }

    /// Parses the header of `in`, which is native and outlives the result.
    ///
    /// @throws io.zarrjet.io.CorruptDataException if it is damaged
    Blocks blocks(MemorySegment in);

    /// As [#blocks(MemorySegment)], but reads no block until [Blocks#fetch] asks for it.
    ///
    /// @param room native memory of the size of `in`
    Blocks blocks(ByteSource in, MemorySegment room);

    /// The blocks of one encoded value. Several threads may decode at once.
    interface Blocks {
        /// The decoded size that the header declares. Compare it with the expected size before trusting it.
        long decodedSize();

        /// The decoded size of each block but the last, which may be shorter. At least 1.
        long blockSize();

        /// Makes the blocks from `first` to `last`, inclusive, ready. Call it once, before any is decoded.
        void fetch(long first, long last);

        /// The encoded value, up to the end of the blocks that are ready. Others before them may hold anything.
        MemorySegment fetched();

        /// Decodes one block into `out`, which has exactly its size.
        void decode(long block, Runs out);

        /// Decodes at least a block's bytes from `from` to `to`, exclusive, to their places in `out`, which is
        /// native and has exactly the block's size. Its other bytes may then hold anything.
        ///
        /// @return how many bytes had to be decompressed
        long decodeRange(long block, long from, long to, MemorySegment out);
    }
}
