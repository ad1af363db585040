package io.zarrjet.releases;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.compute.Aggregation;
import io.zarrjet.compute.Reduce;
import io.zarrjet.compute.Reduced;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.join.Concatenation;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The images and the unfinished jobs among the [ReleaseSamples], which [ReleasedJobsTest] opens and finishes.
/// Sources and options must never change.
final class JobSamples {
    static final CopyOptions PLAIN =
            CopyOptions.defaults().withStore(StoreOptions.defaults().withSync(false));
    static final CopyOptions JOIN = PLAIN.withChunks(2);

    /// Its shards are too many for a task that wrote all levels, so that one level is spilled.
    static final CopyOptions PYRAMID = PLAIN.withPyramid(
                    PyramidOptions.defaults().withLevels(4).withFactors(1, 2, 2))
            .withChunks(1, 8, 8)
            .withShards(1, 16, 16)
            .withCompressor(Compressor.none())
            .withMaxMemory(2 << 20);

    private JobSamples() {}

    static void write(Path folder) throws IOException {
        image(folder.resolve("image-0.4.zarr"), 2);
        image(folder.resolve("image-0.5.zarr"), 3);
        image(folder.resolve("image-0.5.ozx"), 3);
        beginPyramid(folder.resolve("unfinished-pyramid.zarr"));
        beginJoin(folder);
        killReduction(folder.resolve("killed-reduction.zarr"));
    }

    /// Counts in steps of 2, so that the mean of a box of even extents is whole.
    static NdArray ramp(long... shape) {
        int size = (int) Region.ofShape(shape).size();
        return NdArray.of(IntStream.range(0, size).map(i -> 2 * i).toArray(), shape);
    }

    /// The pyramid of a ramp of 2 planes of 48 by 48. It counts the elements that it takes from that.
    static ZarrCopy pyramid(Store destination, CopyOptions options, AtomicLong pulled) {
        ArraySource stack = new ForwardingSource(ramp(2, 48, 48)) {
            @Override
            public long[] blockShape() {
                return new long[] {2, 8, 8};
            }

            @Override
            public void readInto(Region region, NdArray out) {
                pulled.addAndGet(region.size());
                input().readInto(region, out);
            }
        };
        return ZarrCopy.open(new SourceNode.Array(stack), destination, options);
    }

    private static void image(Path path, int zarrFormat) throws IOException {
        PyramidOptions levels = PyramidOptions.defaults().withLevels(2);
        NdArray cells = NdArray.of(new int[] {1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 2, 2, 0, 0, 2, 2}, 4, 4);
        CopyOptions options = PLAIN.withZarrFormat(zarrFormat);
        run(ramp(4, 4), path, options.withPyramid(levels.withScale(0.25, 0.25).withUnit("micrometer")));
        run(cells, path, options.withPyramid(PyramidOptions.defaults().withLabels("cells")));
    }

    private static void run(NdArray values, Path path, CopyOptions options) throws IOException {
        Path source = Files.createTempDirectory("sample").resolve("plane.zarr");
        Zarr.newArrayLike(values).create(source).write(values);
        try (ZarrCopy copy = ZarrCopy.open(source.toString(), path.toString(), options)) {
            copy.run();
        }
    }

    /// Stops after the pass that reads the source.
    private static void beginPyramid(Path path) {
        try (Store store = Store.open(path.toString(), PYRAMID.store());
                ZarrCopy copy = pyramid(store, PYRAMID, new AtomicLong())) {
            if (copy.plan().passes().size() < 2) {
                throw new AssertionError("the pyramid spills no level");
            }
            copy.prepare();
            copy.runTasks(0, 0, copy.plan().passes().getFirst().tasks());
            copy.finishPass(0);
        }
    }

    /// The parts come from a server, because a copy knows local files by times that a checkout does not keep.
    static ZarrCopy join(LoopbackServer server, Path folder, CopyOptions options) {
        List<SourceRecipe> parts = Stream.of("/january.zarr", "/february.zarr")
                .map(name -> SourceRecipe.of(server.url() + name))
                .toList();
        SourceRecipe both =
                Concatenation.of(parts, "time", ZarrOptions.readOnly()).recipe();
        return ZarrCopy.open(both, folder.resolve("unfinished-join.zarr").toString(), options);
    }

    private static void beginJoin(Path folder) {
        month(folder.resolve("january.zarr"), "2020-01-01", 10, 11, 12);
        month(folder.resolve("february.zarr"), "2020-02-01", 13, 14, 15);
        try (LoopbackServer server = LoopbackServer.serving(folder);
                ZarrCopy copy = join(server, folder, JOIN)) {
            copy.prepare();
            copy.runTasks(0, 0, copy.plan().passes().getFirst().tasks() / 2);
        }
    }

    private static void month(Path path, String start, int... rain) {
        try (ZarrGroup group = Zarr.createGroup(path, ZarrOptions.readWrite())) {
            DatasetAppendSample.add(group, "time", new int[] {0, 1, 2}, "days since " + start);
            DatasetAppendSample.add(group, "rain", rain, "mm");
            group.consolidate();
        }
    }

    static Reduced reduction(ArraySource source) {
        return Reduce.of(source).over(0).to(Aggregation.MAX);
    }

    /// A reduction that fails removes its result, so this is a picture of one that is running.
    private static void killReduction(Path path) throws IOException {
        Path running = Files.createTempDirectory("sample").resolve("result.zarr");
        ArraySource watched = new ForwardingSource(ramp(2, 3)) {
            @Override
            public synchronized void readInto(Region region, NdArray out) {
                try {
                    if (Files.notExists(path)) {
                        SampleFolders.copy(running, path);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                input().readInto(region, out);
            }
        };
        var _ = reduction(watched).save(running.toString(), PLAIN);
        // The writer's marker gets a machine that no test runs on, so that all of them take the same path.
        try (Stream<Path> markers = Files.list(path.resolve(Keys.WRITERS))) {
            for (Path marker : markers.toList()) {
                String name = marker.getFileName().toString();
                Files.move(marker, marker.resolveSibling(name.replaceFirst("copy-\\w+", "copy-1")));
            }
        }
    }
}
