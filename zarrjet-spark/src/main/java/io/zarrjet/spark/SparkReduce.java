package io.zarrjet.spark;

import io.zarrjet.compute.Reduce;
import io.zarrjet.compute.Reduced;
import io.zarrjet.compute.Reduction;
import io.zarrjet.compute.Statistics;
import io.zarrjet.compute.share.BlockCuts;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.spark.internal.Settings;
import io.zarrjet.store.StoreOptions;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.SparkSession;

/// The statistics and reductions of [Reduce], on a cluster. Immutable.
///
/// ```java
/// SparkReduce t2m = SparkReduce.of("/shared/era.zarr/t2m").view(all -> all.select("time=2020").decoded());
/// Statistics all = t2m.statistics(spark);
/// NdArray map = t2m.read(spark, reduce -> reduce.over("time").to(Aggregation.MEAN));
/// ```
///
/// Tasks read whole chunks, and their partial results are merged in order. The tasks follow from the array alone,
/// so the result does not depend on the cluster. Sums of real numbers may differ from one machine's in their last
/// digits.
public final class SparkReduce {
    private final VariableRecipe recipe;

    /// What to take of a variable. It runs on the driver and in each task.
    @FunctionalInterface
    public interface View extends Serializable {
        /// Selects from a variable, or decodes it.
        Variable of(Variable variable);
    }

    /// A reduction along axes. It runs on the driver and in each task.
    @FunctionalInterface
    public interface Along extends Serializable {
        /// Chooses the axes and the aggregation.
        Reduced of(Reduce reduce);
    }

    private SparkReduce(VariableRecipe recipe) {
        this.recipe = recipe;
    }

    /// The array at a path or URL that every executor sees, in any format that [Variable#open] takes.
    public static SparkReduce of(String source) {
        return new SparkReduce(new VariableRecipe(Settings.absolute(source), StoreOptions.defaults(), whole -> whole));
    }

    /// Reduces a view of the array. A second view is taken of the first.
    public SparkReduce view(View view) {
        View earlier = recipe.view();
        return new SparkReduce(
                new VariableRecipe(recipe.location(), recipe.store(), whole -> view.of(earlier.of(whole))));
    }

    /// The settings of the source's store.
    public SparkReduce store(StoreOptions store) {
        return new SparkReduce(new VariableRecipe(recipe.location(), store, recipe.view()));
    }

    /// What [Variable#warnings] says about the source and the view. It reads only metadata, and starts no job.
    public List<String> warnings() {
        return recipe.apply(Variable::warnings);
    }

    /// See [Reduce#statistics].
    public Statistics statistics(SparkSession spark) {
        // No element needs no task, and a type without statistics is refused before there is one.
        Statistics all = recipe.apply(variable -> {
            long[] shape = variable.shape();
            Region none = Region.ofShape(new long[shape.length]);
            return Reduce.of(variable.select(none)).statistics();
        });
        List<Statistics> parts = ofParts(spark, (part, _) -> Reduce.of(part).statistics());
        // An array without axes has no empty part.
        return parts.stream().reduce(Statistics::merge).orElse(all);
    }

    /// See [Reduce#using]. The driver gets a partial result from each task, of which there are up to 40,000.
    public <P> P using(SparkSession spark, Reduction<P> reduction) {
        P all = reduction.empty();
        for (P part : this.<P>ofParts(spark, (part, start) -> Reduce.of(part).using(new Shifted<>(reduction, start)))) {
            all = reduction.merge(all, part);
        }
        return all;
    }

    /// @param task takes a part, and where that starts
    private <T> List<T> ofParts(SparkSession spark, Function2<Variable, long[], T> task) {
        VariableRecipe source = recipe.pinned();
        List<long[][]> parts =
                source.apply(variable -> BlockCuts.of(variable.stored(), VariableRecipe.tasks(variable, 1))).stream()
                        .map(part -> new long[][] {part.start(), part.shape()})
                        .toList();
        return SparkStage.named(
                spark.sparkContext(),
                "zarrjet reduce",
                () -> JavaSparkContext.fromSparkContext(spark.sparkContext())
                        .parallelize(parts, Math.max(1, parts.size()))
                        .map(part -> {
                            try (Variable whole = source.open()) {
                                return task.call(source.view().of(whole).select(Region.of(part[0], part[1])), part[0]);
                            }
                        })
                        .collect());
    }

    /// Computes a reduction along axes, into the driver's memory. See [Reduced#read].
    public NdArray read(SparkSession spark, Along along) {
        VariableRecipe source = recipe.pinned();
        return source.apply(
                variable -> onCluster(spark, source, variable, along).read());
    }

    /// Computes a reduction along axes, and has the driver store it a part at a time. See [Reduced#save].
    ///
    /// @return warnings, as sentences for people
    public List<String> save(SparkSession spark, Along along, String destination, CopyOptions options) {
        VariableRecipe source = recipe.pinned();
        return source.apply(
                variable -> onCluster(spark, source, variable, along).save(destination, options));
    }

    private static Reduced onCluster(SparkSession spark, VariableRecipe source, Variable variable, Along along) {
        Reduced result = along.of(Reduce.of(variable));
        return result.withValues(new ClusterValues(spark.sparkContext(), source, along, variable, result));
    }

    /// Gives a reduction of a part the regions of the whole.
    @SuppressWarnings("ArrayRecordComponent")
    private record Shifted<P>(Reduction<P> reduction, long[] start) implements Reduction<P> {
        @Override
        public P empty() {
            return reduction.empty();
        }

        @Override
        public P partial(Region region, NdArray values) {
            return reduction.partial(region.shifted(start), values);
        }

        @Override
        public P absent(Region region, NdArray fill) {
            return reduction.absent(region.shifted(start), fill);
        }

        @Override
        public P merge(P earlier, P later) {
            return reduction.merge(earlier, later);
        }
    }
}
