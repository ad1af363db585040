package io.zarrjet.copy.job;

import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.work.Control;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What this process knows of the source's data. One that only runs tasks never lists the source.
final class Contents {
    private final Source source;
    private final List<Transfer> transfers;
    private final Map<String, Presence> presences = new ConcurrentHashMap<>();
    private @Nullable String surveyed;

    Contents(Source source, List<Transfer> transfers) {
        this.source = source;
        this.transfers = transfers;
    }

    /// Finds out anew what the source stores, and returns its fingerprint.
    synchronized String survey() {
        Fingerprint fingerprint = new Fingerprint();
        source.version().accept(fingerprint);
        for (Transfer transfer : transfers) {
            StoredArray array = transfer.stored();
            if (array != null) {
                presences.put(transfer.path(), Survey.of(transfer, array, fingerprint, new Control(null)));
            }
        }
        surveyed = fingerprint.toString();
        return surveyed;
    }

    /// That of the last survey, or of a first one.
    synchronized String fingerprint() {
        return surveyed != null ? surveyed : survey();
    }

    Presence presence(Transfer transfer) {
        return presences.computeIfAbsent(transfer.path(), _ -> Presence.of(transfer));
    }
}
