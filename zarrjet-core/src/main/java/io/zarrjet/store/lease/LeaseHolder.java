package io.zarrjet.store.lease;

import io.zarrjet.io.names.RandomNames;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Who holds a [Lease]. All of it is in the marker's name, `ROLE-MACHINE-PID-START-LOADER-NUMBER` with the numbers
/// in hexadecimal, so that one listing tells it, and a marker needs no free space for content.
///
/// @param loader tells apart the copies of this library in one process
record LeaseHolder(LeaseRole role, long machine, long pid, long start, long loader, long number) {
    /// What this machine can tell about a holder.
    enum Life {
        RUNNING,
        GONE,
        UNKNOWN
    }

    private static final long LOADER = RandomNames.bits();
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final Set<Long> RUNNING = ConcurrentHashMap.newKeySet();

    /// A new holder in this process, which runs until [#end].
    static LeaseHolder begin(LeaseRole role) {
        long number = NUMBERS.incrementAndGet();
        RUNNING.add(number);
        return new LeaseHolder(role, Processes.MACHINE, Processes.PID, Processes.START, LOADER, number);
    }

    void end() {
        RUNNING.remove(number);
    }

    /// Returns null for any other name.
    static @Nullable LeaseHolder parse(String name) {
        String[] parts = name.split("-");
        try {
            return parts.length != 6
                    ? null
                    : new LeaseHolder(
                            LeaseRole.valueOf(parts[0].toUpperCase(Locale.ROOT)),
                            Long.parseUnsignedLong(parts[1], 16),
                            Long.parseUnsignedLong(parts[2], 16),
                            Long.parseUnsignedLong(parts[3], 16),
                            Long.parseUnsignedLong(parts[4], 16),
                            Long.parseUnsignedLong(parts[5], 16));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    String name() {
        StringBuilder name = new StringBuilder(role.name().toLowerCase(Locale.ROOT));
        for (long part : new long[] {machine, pid, start, loader, number}) {
            name.append('-').append(Long.toHexString(part));
        }
        return name.toString();
    }

    Life life() {
        if (machine != Processes.MACHINE) {
            return Life.UNKNOWN;
        }
        boolean running = loader == LOADER ? RUNNING.contains(number) : Processes.startOf(pid) == start;
        return running ? Life.RUNNING : Life.GONE;
    }

    String describe() {
        return role.description() + " is running here, in process " + pid
                + (machine == Processes.MACHINE ? " of this machine" : " of another machine or user");
    }
}
