package io.zarrjet.spark;

import io.zarrjet.io.Counters;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/// What the executors did for a job. Of a task that ran twice, one attempt counts. Immutable; the serialized form suits
/// only the same version of this library.
public final class JobReport implements Serializable {
    static final JobReport NOTHING = new JobReport(0, 0, 0, 0, 0, 0, List.of());
    private static final long serialVersionUID = 1;

    private final long tasks;
    private final long storeReads;
    private final long storeWrites;
    private final long bytesRead;
    private final long bytesWritten;
    private final long peakScratchBytes;
    private final String[] warnings;

    private JobReport(
            long tasks,
            long storeReads,
            long storeWrites,
            long bytesRead,
            long bytesWritten,
            long peakScratchBytes,
            List<String> warnings) {
        this.tasks = tasks;
        this.storeReads = storeReads;
        this.storeWrites = storeWrites;
        this.bytesRead = bytesRead;
        this.bytesWritten = bytesWritten;
        this.peakScratchBytes = peakScratchBytes;
        this.warnings = warnings.toArray(String[]::new);
    }

    static JobReport ofTask(Counters counters) {
        return new JobReport(
                1,
                counters.storeReads(),
                counters.storeWrites(),
                counters.bytesRead(),
                counters.bytesWritten(),
                counters.peakScratchBytes(),
                List.of());
    }

    JobReport plus(JobReport other) {
        return new JobReport(
                        tasks + other.tasks,
                        storeReads + other.storeReads,
                        storeWrites + other.storeWrites,
                        bytesRead + other.bytesRead,
                        bytesWritten + other.bytesWritten,
                        Math.max(peakScratchBytes, other.peakScratchBytes),
                        warnings())
                .withWarnings(other.warnings());
    }

    /// Adds those that it does not have yet.
    JobReport withWarnings(List<String> sentences) {
        List<String> all = Stream.concat(Stream.of(warnings), sentences.stream())
                .distinct()
                .toList();
        return new JobReport(tasks, storeReads, storeWrites, bytesRead, bytesWritten, peakScratchBytes, all);
    }

    /// Where the result may not mean all that its source meant, as sentences for people. See
    /// [io.zarrjet.copy.ZarrCopy#warnings]. Most jobs have none.
    public List<String> warnings() {
        return List.of(warnings);
    }

    /// Spark's tasks.
    public long tasks() {
        return tasks;
    }

    /// The sum of [Counters#storeReads].
    public long storeReads() {
        return storeReads;
    }

    /// The sum of [Counters#storeWrites].
    public long storeWrites() {
        return storeWrites;
    }

    /// The sum of [Counters#bytesRead].
    public long bytesRead() {
        return bytesRead;
    }

    /// The sum of [Counters#bytesWritten].
    public long bytesWritten() {
        return bytesWritten;
    }

    /// The largest [Counters#peakScratchBytes] of any task.
    public long peakScratchBytes() {
        return peakScratchBytes;
    }

    @Override
    public String toString() {
        return tasks + " tasks: " + storeReads + " reads of " + bytesRead + " bytes, " + storeWrites + " writes of "
                + bytesWritten + " bytes";
    }
}
