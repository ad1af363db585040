package io.zarrjet.codec.chain;

import io.zarrjet.io.ByteSource;
import io.zarrjet.work.Work;
import org.jspecify.annotations.Nullable;

/// The inner chunks that a write replaces, in the order of their numbers. It can be applied more than once.
public interface InnerChanges {
    int count();

    /// The number in the shard of the inner chunk that a change replaces.
    int number(int change);

    /// Writes the new inner chunk, or returns false if it is to be absent. Threads call this for different changes.
    boolean encode(int change, @Nullable StoredShard old, Sink out, Work work);

    /// Changes that put stored bytes in place, where null makes an inner chunk absent.
    static InnerChanges ofBytes(int[] numbers, java.util.function.IntFunction<@Nullable ByteSource> bytesOfChange) {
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
                ByteSource bytes = bytesOfChange.apply(change);
                if (bytes != null) {
                    out.append(bytes);
                }
                return bytes != null;
            }
        };
    }
}
