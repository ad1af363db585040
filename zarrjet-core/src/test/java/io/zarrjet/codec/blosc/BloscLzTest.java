package io.zarrjet.codec.blosc;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.zarrjet.codec.Codec;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BloscLzTest {
    private final Codec codec = BloscLz.of();
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void aStreamsBytesDoNotDependOnTheStreamsBeforeIt() {
        byte[] sample = fewLetters(3000);
        byte[] first = encode(sample);
        MemorySegment decoded = MemorySegment.ofArray(new byte[sample.length]);
        assertThat(codec.decode(MemorySegment.ofArray(first), decoded)).isEqualTo(sample.length);
        assertThat(decoded.toArray(Layouts.BYTE)).isEqualTo(sample);

        // The long ones have the table cleared.
        for (byte[] other : new byte[][] {sample, fewLetters(5000), new byte[9 << 20], fewLetters(100), sample}) {
            var _ = encode(other);
            assertThat(encode(sample)).isEqualTo(first);
        }
    }

    @Test
    void aShortStreamAllocatesNoTable() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] sample = fewLetters(200);
        var _ = encode(sample);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < 100; round++) {
            var _ = encode(sample);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100 * (32L << 10));
    }

    private byte[] fewLetters(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(3);
        }
        return bytes;
    }

    private byte[] encode(byte[] bytes) {
        MemorySegment out = MemorySegment.ofArray(new byte[(int) codec.maxEncodedSize(bytes.length)]);
        return out.asSlice(0, codec.encode(MemorySegment.ofArray(bytes), out)).toArray(Layouts.BYTE);
    }
}
