package io.zarrjet.spark.sql;

import io.zarrjet.io.Counters;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/// The counters of a scan, as Spark shows them. It makes each from its class name, so they are public.
public final class Metrics {
    private static final String READS = "storeReads";
    private static final String BYTES = "storedBytes";

    private record Reading(String name, long value) implements CustomTaskMetric {}

    private Metrics() {}

    static CustomTaskMetric[] of(Counters counters) {
        return new CustomTaskMetric[] {
            new Reading(READS, counters.storeReads()), new Reading(BYTES, counters.bytesRead())
        };
    }

    /// See [Counters#storeReads].
    public static final class StoreReads extends CustomSumMetric {
        /// Spark makes one by reflection.
        public StoreReads() {}

        @Override
        public String name() {
            return READS;
        }

        @Override
        public String description() {
            return "requests for chunks";
        }
    }

    /// See [Counters#bytesRead].
    public static final class StoredBytes extends CustomSumMetric {
        /// Spark makes one by reflection.
        public StoredBytes() {}

        @Override
        public String name() {
            return BYTES;
        }

        @Override
        public String description() {
            return "stored bytes read";
        }
    }
}
