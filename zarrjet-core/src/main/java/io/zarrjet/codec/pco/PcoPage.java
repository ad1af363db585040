package io.zarrjet.codec.pco;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.NumberRuns;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Decodes what pcodec calls a chunk: its metadata, and its one page of numbers.
final class PcoPage {
    private final PcoBits bits;
    private final DataType type;
    private final PcoMode mode;
    private final PcoDelta delta;
    private final @Nullable LatentReader lookbacks;
    private final LatentReader first;
    private final @Nullable LatentReader second;

    /// Reads the metadata.
    ///
    /// @param version the major version of the format
    PcoPage(PcoBits bits, DataType type, int version) {
        this.bits = bits;
        this.type = type;
        mode = new PcoMode(bits, type, version);
        delta = PcoDelta.read(bits, version);
        lookbacks = delta instanceof PcoDelta.Lookback ? new LatentReader(bits, Integer.SIZE) : null;
        first = new LatentReader(bits, mode.firstWidth());
        second = mode.hasSecond() ? new LatentReader(bits, mode.firstWidth()) : null;
        bits.align();
    }

    private record Sequence(LatentReader reader, int given, PcoDelta.Undo undo) {
        long[] next(int remaining) {
            int stored = Math.clamp(remaining - given, 0, LatentReader.BATCH);
            reader.read(stored);
            undo.apply(reader.latents, stored, Math.min(remaining, LatentReader.BATCH));
            return reader.latents;
        }
    }

    private Sequence start(LatentReader reader, PcoDelta own, int total) {
        long[] given = bits.read(own.given(), mode.firstWidth());
        reader.start();
        long[] distances = lookbacks == null ? new long[0] : lookbacks.latents;
        return new Sequence(reader, own.given(), own.start(given, mode.firstWidth(), distances, total));
    }

    /// Fills all of `out`.
    void decode(MemorySegment out) {
        int total = (int) (out.byteSize() / type.itemSize());
        if (lookbacks != null) {
            lookbacks.start();
        }
        Sequence firsts = start(first, delta, total);
        Sequence seconds = second == null ? null : start(second, delta.coversSecond() ? delta : PcoDelta.NONE, total);
        bits.align();
        for (int done = 0; done < total; done += LatentReader.BATCH) {
            int count = Math.min(total - done, LatentReader.BATCH);
            if (lookbacks != null) {
                lookbacks.read(Math.clamp(total - done - delta.given(), 0, count));
            }
            long[] numbers = firsts.next(total - done);
            mode.join(numbers, seconds == null ? numbers : seconds.next(total - done), count);
            toBits(numbers, count);
            NumberRuns.storeLongs(type, numbers, out, (long) done * type.itemSize(), count);
        }
        bits.align();
    }

    private void toBits(long[] ordered, int count) {
        int width = Byte.SIZE * type.itemSize();
        if (type.kind() == DataType.Kind.FLOAT) {
            for (int i = 0; i < count; i++) {
                ordered[i] = PcoMode.floatBits(ordered[i], width);
            }
        } else if (type.kind() == DataType.Kind.INT) {
            for (int i = 0; i < count; i++) {
                ordered[i] ^= 1L << (width - 1);
            }
        }
    }
}
