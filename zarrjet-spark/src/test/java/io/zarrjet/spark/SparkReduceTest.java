package io.zarrjet.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.compute.Aggregation;
import io.zarrjet.compute.DatePart;
import io.zarrjet.compute.Reduce;
import io.zarrjet.compute.Reduction;
import io.zarrjet.compute.Statistics;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.spark.testing.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkReduceTest {
    private static final SparkReduce.View SPRING =
            all -> all.select("time=2020-02:").decoded();
    private static final SparkReduce.Along MONTHS =
            reduce -> reduce.by(DatePart.MONTH).to(Aggregation.MEAN);

    @TempDir
    Path folder;

    private String source;

    @BeforeEach
    void createDataset() {
        ZarrGroup group =
                Zarr.createGroup(folder.resolve("in"), ZarrOptions.readWrite().withSync(false));
        Zarr.newArray(DataType.INT64, 100)
                .dimensionNames("time")
                .attributes(Map.of("units", "days since 2020-01-01"))
                .create(group, "time")
                .write(NdArray.of(LongStream.range(0, 100).toArray()));
        Zarr.newArray(DataType.INT32, 100, 9)
                .chunks(13, 5)
                .dimensionNames("time", "x")
                .attributes(Map.of("scale_factor", 0.5, "_FillValue", 3))
                .create(group, "a")
                .write(NdArray.of(new Random(1).ints(900, 0, 20).toArray(), 100, 9));
        source = folder.resolve("in/a").toString();
    }

    /// Adds up the first index of each element.
    private record Rows() implements Reduction<Long> {
        @Override
        public Long empty() {
            return 0L;
        }

        @Override
        public Long partial(Region region, NdArray values) {
            return LongStream.range(region.start(0), region.end(0)).sum() * region.extent(1);
        }

        @Override
        public Long merge(Long earlier, Long later) {
            return earlier + later;
        }
    }

    @Test
    void mergedPartsGiveWhatOneMachineDoes() {
        SparkReduce job =
                SparkReduce.of(source).view(all -> all.select("time=2020-02:")).view(Variable::decoded);
        try (Variable whole = Variable.open(source)) {
            Reduce local = Reduce.of(SPRING.of(whole));
            Statistics all = job.statistics(Cluster.spark());
            assertThat(all.missing()).isEqualTo(local.statistics().missing()).isPositive();
            assertThat(all.sum()).isEqualTo(local.statistics().sum());
            assertThat(all.std()).isCloseTo(local.statistics().std(), within(1e-12));
            assertThat(job.using(Cluster.spark(), new Rows())).isEqualTo(9L * 68 * 69 / 2);

            String saved = folder.resolve("out").toString();
            assertThat(job.save(
                            Cluster.spark(),
                            MONTHS,
                            saved,
                            CopyOptions.defaults().withStore(Volumes.NO_SYNC)))
                    .isEmpty();
            assertThat(Zarr.openArray(saved + "/a").read().toDoubleArray())
                    .isEqualTo(MONTHS.of(local).read().toDoubleArray());
            assertThat(Zarr.openArray(saved + "/month").read().toLongArray()).containsExactly(2, 3, 4);
        }
    }

    @Test
    void aDamagedChunkFailsTheJobWithItsOwnException() throws IOException {
        Files.writeString(folder.resolve("in/a/c/7/1"), "damaged");
        assertThatThrownBy(() -> SparkReduce.of(source).read(Cluster.spark(), MONTHS))
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContaining("c/7/1");
    }
}
