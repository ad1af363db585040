package io.zarrjet.examples;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecProvider;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Set;

/// A codec of our own, for masks and labels: each run of equal elements becomes a count of one byte and the element.
///
/// The [Provider] is named in `META-INF/services` for the class path, and in `module-info.java` for the module path.
/// Arrays that use the codec then open like any other.
public final class RunLengthCodec implements Codec {
    /// What the metadata calls it.
    public static final String NAME = "example.run_length";

    private static final int LONGEST_RUN = 255;

    private final int itemSize;

    private RunLengthCodec(int itemSize) {
        this.itemSize = itemSize;
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        if (decodedSize % itemSize != 0) {
            throw new UnsupportedFeatureException(NAME + " needs whole elements");
        }
        return decodedSize + decodedSize / itemSize;
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        long written = 0;
        for (long at = 0; at < in.byteSize(); ) {
            // A run lasts for as long as the bytes equal those one element later.
            long end = Math.min(in.byteSize(), at + (long) LONGEST_RUN * itemSize);
            long differs = MemorySegment.mismatch(in, at, end - itemSize, in, at + itemSize, end);
            long run = differs < 0 ? (end - at) / itemSize : 1 + differs / itemSize;
            out.set(ValueLayout.JAVA_BYTE, written, (byte) run);
            MemorySegment.copy(in, at, out, written + 1, itemSize);
            written += 1 + itemSize;
            at += run * itemSize;
        }
        return written;
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        if (in.byteSize() % (1 + itemSize) != 0) {
            throw new CorruptDataException("the last run is cut short");
        }
        long written = 0;
        for (long at = 0; at < in.byteSize(); at += 1 + itemSize) {
            long end = written + (long) Byte.toUnsignedInt(in.get(ValueLayout.JAVA_BYTE, at)) * itemSize;
            if (end > out.byteSize()) {
                return OUTPUT_TOO_SMALL;
            }
            for (; written < end; written += itemSize) {
                MemorySegment.copy(in, at + 1, out, written, itemSize);
            }
        }
        return written;
    }

    /// Makes the codec when an array names it.
    public static final class Provider implements CodecProvider {
        @Override
        public Set<String> names() {
            return Set.of(NAME);
        }

        @Override
        public Codec create(CodecSpec spec, DataType type) {
            if (type.isVariableLength()) {
                throw new InvalidMetadataException(NAME + " needs elements of one size, and " + type + " has none");
            }
            return new RunLengthCodec(type.itemSize());
        }
    }

    /// Stores an image with two labelled boxes, and prints how small it has become.
    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("usage: RunLengthCodec OUTPUT");
            System.exit(2);
        }
        try (NdArray image = NdArray.allocate(DataType.UINT32, 600, 500);
                ZarrArray labels = Zarr.newArrayLike(image)
                        .chunks(256, 256)
                        .compressor(Compressor.of(CodecSpec.of(NAME)))
                        .create(args[0])) {
            image.view("100:400, 50:300").fill(17);
            image.view("350:600, 200:480").fill(4_000_000_000L);
            labels.write(image);
            System.out.println(image.segment().byteSize() + " bytes stored in "
                    + labels.counters().bytesWritten());
        }
    }
}
