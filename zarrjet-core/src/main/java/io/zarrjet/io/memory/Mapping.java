package io.zarrjet.io.memory;

import java.lang.foreign.Arena;

/// Memory that no segment owns, and that must be unmapped exactly once.
sealed interface Mapping {
    /// New, zeroed memory: from [Libc#map] where there is that, and else from an arena of its own.
    @SuppressWarnings("MustBeClosedChecker") // Unmapping closes it.
    static Mapping of(long size) {
        IdleMappings.RESULTS.shrinkTo(0);
        Libc libc = Libc.get();
        if (libc != null) {
            return new Anonymous(libc, libc.map(size), size);
        }
        Arena owner = Arena.ofShared();
        return new InArena(owner, owner.allocate(size, 64).address(), size);
    }

    long start();

    long size();

    void unmap();

    record Anonymous(Libc libc, long address, long size) implements Mapping {
        @Override
        public long start() {
            return Libc.aligned(address);
        }

        @Override
        public void unmap() {
            libc.unmap(address, size);
        }
    }

    record InArena(Arena owner, long start, long size) implements Mapping {
        @Override
        public void unmap() {
            owner.close();
        }
    }
}
