package io.zarrjet.spark;

import io.zarrjet.compute.Reduce;
import io.zarrjet.compute.Reduced;
import io.zarrjet.compute.share.PartialResult;
import io.zarrjet.compute.share.SharedReduction;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/// The elements of a reduction along axes, of which each pull is a Spark job.
///
/// The region is cut into parts, and the source behind each part into shares. A task tallies one share. A second
/// stage merges the shares of each part in their order, and sends the finished elements to the driver.
final class ClusterValues extends ForwardingSource {
    /// Of the results of one job, well under Spark's default `spark.driver.maxResultSize`.
    private static final long JOB_BYTES = 256L << 20;

    private final SparkContext spark;
    private final VariableRecipe recipe;
    private final SparkReduce.Along along;
    private final Variable variable;
    private final SharedReduction result;

    ClusterValues(
            SparkContext spark, VariableRecipe recipe, SparkReduce.Along along, Variable variable, Reduced result) {
        super(result.values());
        this.spark = spark;
        this.recipe = recipe;
        this.along = along;
        this.variable = variable;
        this.result = shared(result);
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Share(int number, long[] start, long[] shape) implements Serializable {}

    /// Sends the shares of a part, whose numbers follow one another, to one task.
    private static final class ByPart extends Partitioner {
        private static final long serialVersionUID = 1;

        private final int parts;
        private final int shares;

        ByPart(int parts, int shares) {
            this.parts = parts;
            this.shares = shares;
        }

        @Override
        public int numPartitions() {
            return parts;
        }

        @Override
        public int getPartition(Object number) {
            return (Integer) number / shares;
        }
    }

    @Override
    public void readInto(Region region, NdArray out) {
        int tasks = VariableRecipe.tasks(
                variable, MapTask.bytes(region.shape(), this) / Math.max(1, MapTask.bytes(shape(), this)));
        List<Region> parts = result.parts(region, tasks);
        int shares = (int) Math.min(result.maxShares(), Math.ceilDiv(tasks, Math.max(1, parts.size())));
        for (int from = 0, to; from < parts.size(); from = to) {
            double bytes = 0;
            for (to = from; to < parts.size() && bytes < JOB_BYTES; to++) {
                bytes += MapTask.bytes(parts.get(to).shape(), this);
            }
            List<Region> batch = parts.subList(from, to);
            Iterator<Region> places = batch.iterator();
            for (byte[] elements : SparkStage.named(spark, "zarrjet reduce", () -> compute(batch, shares))) {
                Region part = places.next();
                out.view(part.relativeTo(region))
                        .copyFrom(NdArray.wrap(dataType(), MemorySegment.ofArray(elements), part.shape()));
            }
        }
    }

    private List<byte[]> compute(List<Region> parts, int shares) {
        List<Share> all = new ArrayList<>();
        for (Region part : parts) {
            for (int share = 0; share < shares; share++) {
                all.add(new Share(all.size(), part.start(), part.shape()));
            }
        }
        VariableRecipe source = recipe;
        SparkReduce.Along reduction = along;
        return JavaSparkContext.fromSparkContext(spark)
                .parallelize(all, all.size())
                .mapToPair(share -> new Tuple2<Integer, PartialResult>(
                        share.number,
                        source.apply(values -> shared(reduction.of(Reduce.of(values)))
                                .partial(Region.of(share.start, share.shape), share.number % shares, shares))))
                .repartitionAndSortWithinPartitions(new ByPart(parts.size(), shares))
                .mapPartitions(ofPart -> Collections.<byte[]>singleton(
                                source.apply(values -> finish(shared(reduction.of(Reduce.of(values))), ofPart)))
                        .iterator())
                .collect();
    }

    private static SharedReduction shared(Reduced result) {
        if (result.values() instanceof SharedReduction shared) {
            return shared;
        }
        throw new IllegalArgumentException("this result has its values already; give what Reduce.to returns");
    }

    private static byte[] finish(SharedReduction result, Iterator<Tuple2<Integer, PartialResult>> shares) {
        PartialResult merged = shares.next()._2();
        while (shares.hasNext()) {
            merged = merged.merge(shares.next()._2());
        }
        try (NdArray elements = result.finish(merged)) {
            return elements.toByteArray();
        }
    }
}
