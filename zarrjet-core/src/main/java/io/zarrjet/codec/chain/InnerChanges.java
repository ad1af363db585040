package io.zarrjet.codec.chain;

import io.zarrjet.io.ByteSource;
import io.zarrjet.work.Work;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The inner chunks that a write replaces, in the order of their numbers. It can be applied more than once.
public interface InnerChanges {
    int count();

    /// The number in the shard of the inner chunk that a change replaces.
    int number(int change);

    /// Writes the new inner chunk, or returns false if it is to be absent. Threads call this for different changes.
    boolean encode(int change, @Nullable StoredShard old, Sink out, Work work);

    /// Writes the inner chunk with a number, or returns false if it is to be absent.
    interface Encoder {
        boolean encode(int number, @Nullable StoredShard old, Sink out);
    }

    /// @param numbers in rising order
    static InnerChanges of(int[] numbers, Encoder encoder) {
        return new InnerChanges() {
            @Override
            public int count() {
                return numbers.length;
            }

            @Override
            public int number(int change) {
                return numbers[change];
            }

            @Override
            public boolean encode(int change, @Nullable StoredShard old, Sink out, Work work) {
                return encoder.encode(numbers[change], old, out);
            }
        };
    }

    /// Changes that put stored bytes in place, by the inner chunk's number. Null makes it absent.
    static InnerChanges ofBytes(int[] numbers, IntFunction<@Nullable ByteSource> bytes) {
        return of(numbers, (number, _, out) -> put(bytes.apply(number), out));
    }

    /// Appends the bytes unless they are null, and returns whether it did.
    static boolean put(@Nullable ByteSource bytes, Sink out) {
        if (bytes != null) {
            out.append(bytes);
        }
        return bytes != null;
    }
}
