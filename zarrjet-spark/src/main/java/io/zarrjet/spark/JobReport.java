package io.zarrjet.spark;

import io.zarrjet.io.Counters;
import java.io.Serializable;

/// What the executors did for a job, by the definitions of [Counters]. Of a task that ran twice, one attempt counts.
///
/// @param tasks Spark's tasks
/// @param peakScratchBytes the largest of any task
public record JobReport(
        long tasks, long storeReads, long storeWrites, long bytesRead, long bytesWritten, long peakScratchBytes)
        implements Serializable {
    static final JobReport NOTHING = new JobReport(0, 0, 0, 0, 0, 0);

    static JobReport ofTask(Counters counters) {
        return new JobReport(
                1,
                counters.storeReads(),
                counters.storeWrites(),
                counters.bytesRead(),
                counters.bytesWritten(),
                counters.peakScratchBytes());
    }

    JobReport plus(JobReport other) {
        return new JobReport(
                tasks + other.tasks,
                storeReads + other.storeReads,
                storeWrites + other.storeWrites,
                bytesRead + other.bytesRead,
                bytesWritten + other.bytesWritten,
                Math.max(peakScratchBytes, other.peakScratchBytes));
    }
}
