package io.zarrjet.copy.pyramid;

import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.plan.Method;
import io.zarrjet.copy.plan.Pass;
import io.zarrjet.copy.plan.ReadStrategy;
import io.zarrjet.copy.plan.RequestedExtents;
import io.zarrjet.copy.plan.Schedule;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.plan.Stage;
import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.copy.plan.Window;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.node.Node;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.downsample.Downsampler;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.ome.LabelColours;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.store.Store;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// What a copy with a pyramid writes, and in which passes. It depends on metadata alone, and not on the machine.
public final class PyramidPlan {
    private final Store store;
    private final boolean remoteSpill;
    private final List<String> warnings = new ArrayList<>();
    private final @Nullable LabelTarget labels;
    private final int zarrFormat;
    private final SourceImage found;
    private final NewImage image;
    private final SourceArray stored;
    private final SourceArray full;
    private final boolean hasBlocks;
    private final LevelLayouts layouts;
    private final Schedule schedule;

    /// @param arrays gives the values of one of the source's Zarr arrays by its path
    public PyramidPlan(
            CopySource source,
            Function<String, ArraySource> arrays,
            Store store,
            CopySettings settings,
            CopySettings.Pyramid given,
            boolean remoteSpill) {
        this.store = store;
        this.remoteSpill = remoteSpill;
        found = SourceImage.of(source);
        stored = found.array();
        Downsampler.checkType(stored.type());
        if (Shapes.isEmpty(stored.shape())) {
            throw new IllegalArgumentException("the source of shape " + Arrays.toString(stored.shape()) + " is empty");
        }
        if (!found.leftOut().isEmpty()) {
            warnings.add("/: only the image is taken from the source, and not " + SourceImage.show(found.leftOut()));
        }
        labels = given.labels == null ? null : LabelTarget.open(store, given.labels);
        zarrFormat = format(settings, labels);
        image = labels == null
                ? NewImage.of(found, given, settings.slice, warnings)
                : NewImage.ofLabels(found, given, settings.slice, labels);
        SourceArray ordered =
                image.crop().isAll() && image.from().letters().equals(image.letters()) ? stored : arranged(arrays);
        hasBlocks = !(ordered instanceof SourceArray.Foreign foreign) || foreign.block() != null;
        // A source without blocks, such as an uncompressed file, is still cheapest to read in whole rows.
        full = hasBlocks
                ? ordered
                : ((SourceArray.Foreign) ordered)
                        .withBlock(image.from().row(image.crop().shape(), image.letters()));
        layouts = new LevelLayouts(
                image, full, found.otherAttributes(), found.meaning().packing(), settings, zarrFormat);
        Schedule planned = plan(settings.maxMemory);
        if (planned == null) {
            throw Schedule.tooLittle(
                    settings,
                    Schedule.leastMib(settings.maxMemory >> 20, memory -> plan(memory) != null),
                    "the pyramid's chunks");
        }
        schedule = planned;
    }

    private static int format(CopySettings settings, @Nullable LabelTarget labels) {
        int format = settings.zarrFormat != 0 ? settings.zarrFormat : labels != null ? labels.zarrFormat() : 3;
        if (labels != null && format != labels.zarrFormat()) {
            throw new IllegalArgumentException(
                    "labels have their image's Zarr format, which is " + labels.zarrFormat());
        } else if (format == 2 && settings.shards != null && settings.shards.kind() != RequestedExtents.Kind.NONE) {
            throw new IllegalArgumentException("Zarr v2 has no shards; choose format 3, or no shards");
        }
        return format;
    }

    private SourceArray arranged(Function<String, ArraySource> arrays) {
        ArraySource values =
                stored instanceof SourceArray.Foreign foreign ? foreign.values() : arrays.apply(found.path());
        return SourceArray.Foreign.of(
                new ArrangedSource(image.crop().of(values), image.from().letters(), image.letters()),
                Map.of(),
                List.of(),
                null);
    }

    /// Takes the first layout that needs no spill of the source and leaves room for several threads. Failing that, it
    /// takes the first that works at all.
    private @Nullable Schedule plan(long memory) {
        long[] block = full instanceof SourceArray.InStore(StoredArray array)
                ? array.chunkGrid().largestChunk()
                : ((SourceArray.Foreign) full).block();
        List<List<Transfer>> tried = new ArrayList<>();
        Schedule tight = null;
        for (boolean sharded : layouts.choosesShards() ? List.of(true, false) : List.of(false)) {
            for (long[] chunks : layouts.candidates(block)) {
                List<Transfer> levels = transfers(layouts.levels(chunks, sharded, memory));
                tried.add(levels);
                ReadStrategy reading = ReadStrategy.settings(levels.getFirst()).getFirst();
                List<Stage> stages = new LevelPlanner(levels, memory, remoteSpill).inMemory(reading);
                if (stages != null && stages.getFirst().held() <= memory / 4 * 3) {
                    return schedule(levels, stages);
                }
                tight = tight == null && stages != null ? schedule(levels, stages) : tight;
            }
        }
        for (int way = hasBlocks ? 0 : 1; way < 2 && tight == null; way++) {
            for (List<Transfer> levels : tried) {
                List<ReadStrategy> readings = ReadStrategy.settings(levels.getFirst());
                LevelPlanner planner = new LevelPlanner(levels, memory, remoteSpill);
                // The second way reads parts of a foreign source's blocks, which may decode them again and again.
                List<Stage> stages =
                        way == 0 ? planner.throughSpill(readings.getFirst()) : planner.inMemory(readings.getLast());
                if (stages != null) {
                    return schedule(levels, stages);
                }
            }
        }
        return tight;
    }

    private List<Transfer> transfers(List<ArrayMetadata> levels) {
        List<Transfer> transfers = new ArrayList<>();
        for (int level = 0; level < levels.size(); level++) {
            SourceArray from = level == 0
                    ? full
                    : new SourceArray.Coarser(
                            transfers.getLast(),
                            new Downsampler(full.type(), image.factors().to(level), image.method()));
            String path = Integer.toString(level);
            StoredArray to = StoredArray.of(Node.unstored(store, path.concat("/"), levels.get(level)));
            transfers.add(new Transfer(path, from, new Window(Selection.all(), from.shape()), to));
        }
        return transfers;
    }

    private static Schedule schedule(List<Transfer> levels, List<Stage> stages) {
        List<Method> methods = new ArrayList<>(Collections.nCopies(levels.size(), Method.DOWNSAMPLE));
        methods.set(0, stages.getFirst().method() == Method.SPILL ? Method.SPILL : Method.RECHUNK);
        return new Schedule(
                levels,
                methods,
                stages.stream().map(stage -> new Pass(List.of(stage))).toList());
    }

    public Schedule schedule() {
        return schedule;
    }

    public int zarrFormat() {
        return zarrFormat;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /// The source's Zarr array, if it is read through a view.
    public List<StoredArray> viewed() {
        return stored instanceof SourceArray.InStore(StoredArray array) && full instanceof SourceArray.Foreign
                ? List.of(array)
                : List.of();
    }

    /// How many channels get a display range.
    public int channels() {
        return image.channels().size();
    }

    /// Whether it is a label image, whose values get colours.
    public boolean isLabel() {
        return image.isLabel();
    }

    /// The axis of channels, or -1.
    public int channelAxis() {
        return image.letters().indexOf('c');
    }

    /// The choices that decide the values, and that no metadata shows.
    public String signature() {
        return image.from().letters();
    }

    /// The attributes of the image's group.
    ///
    /// @param ranges the values that each channel has
    /// @param labels the values of a label image that get colours
    public Map<String, @Nullable Object> attributes(IntFunction<ValueRange> ranges, List<BigInteger> labels) {
        List<ImageChannel> channels = new ArrayList<>();
        for (ImageChannel channel : image.channels()) {
            channels.add(ImageChannels.measured(channel, ranges.apply(channels.size()), full.type()));
        }
        Map<String, @Nullable Object> attributes =
                image.describe(schedule.transfers().size(), channels).attributes(zarrFormat);
        return found.keptIn(labels.isEmpty() ? attributes : LabelColours.addTo(attributes, labels));
    }

    /// Tells the image above, if there is one, of its stored label image.
    public void announce() {
        if (labels != null) {
            labels.announce();
        }
    }
}
