package io.zarrjet.copy.plan;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.draft.ArrayDraft;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.ChunkGrids;
import io.zarrjet.format.metadata.FillReader;
import io.zarrjet.format.metadata.NcZarrRecords;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.ome.tree.OmeRewrite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Gives the metadata of a copied array: the source's, with the changes that were asked for.
public final class NewMetadata {
    /// A foreign source's blocks of a size in this range are kept as chunks.
    private static final long MIN_KEPT_BYTES = 64 << 10;

    private static final long MAX_KEPT_BYTES = 16 << 20;

    private final CopySettings settings;
    private final int zarrFormat;
    private final boolean alone;
    /// Whether netCDF-C's records of dimensions and variables go, as v3 has none, and steps would leave them stale.
    private final boolean dropsRecords;

    private final IdentityHashMap<SourceArray, String> losses = new IdentityHashMap<>();
    private final IdentityHashMap<SourceArray, OmeRewrite.LevelCopy> levels = new IdentityHashMap<>();

    /// @param sourceFormat 2 or 3, which for a foreign source is 3
    /// @param alone whether the source is one array
    public NewMetadata(CopySettings settings, int sourceFormat, boolean alone, boolean derived) {
        boolean shards = settings.shards != null && settings.shards.kind() != RequestedExtents.Kind.NONE;
        if (shards && settings.zarrFormat == 2) {
            throw new IllegalArgumentException("Zarr v2 has no shards; choose format 3, or no shards");
        }
        if (!alone && settings.slice != null && settings.slice.names().isEmpty()) {
            throw new IllegalArgumentException("the source is a group, so a slice must name its axes, like time=0:100");
        }
        this.settings = settings;
        this.zarrFormat = settings.zarrFormat != 0 ? settings.zarrFormat : shards ? 3 : sourceFormat;
        this.alone = alone;
        dropsRecords = zarrFormat == 3 || derived;
    }

    public int zarrFormat() {
        return zarrFormat;
    }

    /// Makes an array a level of an OME-Zarr image, which names its axes, and has its own part of the slice.
    public void treatAsLevel(SourceArray source, OmeRewrite.LevelCopy level) {
        levels.put(source, level);
    }

    private List<@Nullable String> namesOf(SourceArray source) {
        OmeRewrite.LevelCopy level = levels.get(source);
        return level == null ? source.dimensionNames() : new ArrayList<>(level.axes());
    }

    public Window window(SourceArray source) {
        long[] shape = source.shape();
        OmeRewrite.LevelCopy level = levels.get(source);
        if (level != null) {
            return new Window(Selection.parse(level.selection()), shape);
        }
        Slice slice = settings.slice;
        return new Window(slice == null ? Selection.all() : slice.of(shape.length, source.dimensionNames()), shape);
    }

    /// Refuses a choice that concerns no array, as it is most likely mistyped.
    public void checkUsed(List<SourceArray> sources, List<Transfer> transfers) {
        Set<String> before = new TreeSet<>();
        Set<String> after = new TreeSet<>();
        Set<Integer> ranks = new TreeSet<>();
        for (SourceArray source : sources) {
            addNames(namesOf(source), before);
        }
        for (Transfer transfer : transfers) {
            addNames(transfer.window().keptNames(namesOf(transfer.from())), after);
            ranks.add(transfer.window().shape().length);
        }
        if (settings.slice != null) {
            checkNames(settings.slice.names(), before);
        }
        checkSizes(settings.chunks, after, ranks);
        checkSizes(settings.shards, after, ranks);
    }

    private static void addNames(List<@Nullable String> names, Set<String> all) {
        for (String name : names) {
            if (name != null) {
                all.add(name);
            }
        }
    }

    private void checkSizes(@Nullable RequestedExtents sizes, Set<String> known, Set<Integer> ranks) {
        if (sizes == null || sizes.kind() != RequestedExtents.Kind.GIVEN) {
            return;
        }
        checkNames(sizes.names(), known);
        if (sizes.names().isEmpty() && !ranks.contains(sizes.extents().size())) {
            throw new IllegalArgumentException(
                    "the sizes " + sizes + " are for " + sizes.extents().size() + " axes, but "
                            + (alone ? "the array has " + ranks.iterator().next() : "the arrays have " + ranks));
        }
    }

    private static void checkNames(List<String> names, Set<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("no dimension is named " + Json.show(name)
                        + (known.isEmpty() ? "; the source names none" : "; there are " + String.join(", ", known)));
            }
        }
    }

    public ArrayMetadata metadata(SourceArray source, Window window) {
        ArrayDraft draft = source instanceof SourceArray.InStore zarr
                ? like(zarr.array(), window)
                : like((SourceArray.Foreign) source, window);
        if (zarrFormat == 2
                && draft.fill != null
                && draft.type.kind() == DataType.Kind.FLOAT
                && Double.isNaN(draft.fill.getDouble())) {
            // Version 2 has only the plain NaN. With any other, absent chunks are stored, so that no bit changes.
            draft.inheritFill(FillReader.fromCaller(draft.type, "NaN"));
        }
        draft.dimensionNames = window.keptNames(namesOf(source));
        if (!window.isAll() && !Shapes.isEmpty(window.shape())) {
            draft.attributes = SlicedCalibration.of(draft.attributes, source, window);
        }
        draft.codecs.compressors = settings.compressors();
        draft.codecs.encodesAgain = settings.reencode
                || !window.isAll()
                || settings.chunks != null
                || settings.shards != null
                || draft.codecs.compressors != null;
        if (zarrFormat == 2 || (draft.shape.length == 0 && window.dropsAxes())) {
            draft.shards = null;
        }
        if (draft.shape.length > 0 && (settings.chunks != null || settings.shards != null)) {
            new NewGrids(settings, alone).resize(draft);
        }
        if (zarrFormat == 2 && levels.containsKey(source)) {
            asLevelOfV2(draft, source);
        }
        String loss = draft.masking(zarrFormat).loss();
        if (draft.shape.length == 0 && window.dropsAxes() && NcZarrRecords.isArray(draft.attributes)) {
            loss = "netCDF-C shows no array that has lost all its axes; slice by a range, such as 1:2, to keep one";
        }
        if (loss != null) {
            losses.put(source, loss);
        }
        return draft.build(zarrFormat);
    }

    /// OME-Zarr 0.4 wants nested keys, and keeps the names of axes in the group. On the array, they would make
    /// xarray mask the fill value, so only one that had them in v2 keeps them.
    private static void asLevelOfV2(ArrayDraft draft, SourceArray source) {
        draft.separator = '/';
        if (draft.inheritedFormat() != 2 || source.dimensionNames().isEmpty()) {
            draft.dimensionNames = Collections.emptyList();
        }
    }

    /// What the [#metadata] of an array could not keep, or null.
    public @Nullable String loss(SourceArray source) {
        return losses.get(source);
    }

    /// The attributes of a group in the copy.
    public Map<String, @Nullable Object> ofGroup(Map<String, @Nullable Object> attributes) {
        Slice slice = settings.slice;
        if (dropsRecords || slice == null) {
            return dropsRecords ? NcZarrRecords.without(attributes) : attributes;
        }
        return NcZarrRecords.withLengths(attributes, (name, length) -> {
            long[] shape = new Window(slice.of(1, List.of(name)), new long[] {length}).shape();
            return shape.length == 0 ? OptionalLong.empty() : OptionalLong.of(shape[0]);
        });
    }

    private ArrayDraft like(StoredArray source, Window window) {
        ArrayMetadata model = source.metadata();
        ArrayDraft draft = ArrayDraft.like(model);
        draft.shape = window.shape();
        draft.attributes = NcZarrRecords.withRecords(draft.attributes, model.stored());
        if (dropsRecords) {
            draft.attributes = NcZarrRecords.without(draft.attributes);
        } else if (window.dropsAxes()) {
            draft.attributes = NcZarrRecords.withAxes(draft.attributes, model.rank(), window::keptNames);
        }
        InheritedLayout.spellKeys(draft, source, zarrFormat);
        if (window.dropsAxes() || (!window.isAll() && !model.grid().isRegular())) {
            long[] outer = window.kept(model.grid().largestChunk());
            if (draft.shards != null) {
                draft.shards = ChunkGrids.regularDocument(outer);
            }
            draft.chunks =
                    ChunkGrids.regularDocument(window.kept(source.chunkGrid().largestChunk()));
        }
        if (window.dropsAxes()) {
            draft.codecs.flatten(model.rank());
        }
        return draft;
    }

    private ArrayDraft like(SourceArray.Foreign source, Window window) {
        StoredArray model = source.model();
        if (model != null) {
            return InheritedLayout.draft(source, model, window, zarrFormat);
        }
        ArrayDraft draft =
                ArrayDraft.foreign(source.type(), window.shape(), Json.copyOf(source.attributes()), source.fill());
        if (source.block() != null) {
            long[] block = window.kept(source.block());
            double bytes = Shapes.roughSize(block) * source.type().itemSize();
            draft.chunks =
                    bytes >= MIN_KEPT_BYTES && bytes <= MAX_KEPT_BYTES ? ChunkGrids.regularDocument(block) : null;
        }
        return draft;
    }
}
