package io.zarrjet.dataset;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cf.CfDate;
import io.zarrjet.cf.Packing;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.Sources;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.AxisSelection;
import io.zarrjet.nd.select.Resolved;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array that knows its coordinates, and what its numbers mean. Immutable, and safe for several threads.
///
/// ```java
/// try (Variable t2m = Variable.open("era.zarr/t2m")) {
///     ArraySource series = t2m.select("lat=48.1,lon=11.6,time=2020-06:2020-08").decoded().values();
/// }
/// ```
///
/// [#select] and [#decoded] give views, in either order. They read no values, apart from the coordinates that a
/// selection names.
public final class Variable implements AutoCloseable {
    private final SourceNode.Array array;
    private final String name;
    private final String location;
    private final Scope scope;
    private final @Nullable OpenedSource owned;
    private final Meaning meaning;
    /// One for each axis of the array, or null for all of it.
    private final @Nullable List<Index> indices;

    private final boolean decoded;
    /// Those about the selection.
    private final List<String> warnings;
    /// The coordinates that have been selected by, each under the name of its axis.
    private final Map<String, Coordinate> named;

    Variable(SourceNode.Array array, String name, String location, Scope scope, @Nullable OpenedSource owned) {
        this.array = array;
        this.name = name;
        this.location = location;
        this.scope = scope;
        this.owned = owned;
        meaning = new Meaning(array, name, location, scope);
        indices = null;
        decoded = false;
        warnings = List.of();
        named = Map.of();
    }

    private Variable(
            Variable base,
            @Nullable List<Index> indices,
            boolean decoded,
            List<String> warnings,
            Map<String, Coordinate> named) {
        array = base.array;
        name = base.name;
        location = base.location;
        scope = base.scope;
        owned = base.owned;
        meaning = base.meaning;
        this.indices = indices;
        this.decoded = decoded;
        this.warnings = warnings;
        this.named = named;
    }

    /// As [#open(String, ZarrOptions)], with the default options.
    public static Variable open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// Opens any array that [Sources#open] does, at the same cost. The groups above it are opened only when a
    /// coordinate is wanted.
    ///
    /// @throws io.zarrjet.io.NodeNotFoundException if there is no array
    public static Variable open(String location, ZarrOptions options) {
        OpenedSource source = Sources.open(location, options);
        try {
            return of(source, Scope.of(source, options), source);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    static Variable of(OpenedSource source, Scope scope, @Nullable OpenedSource owned) {
        var _ = source.array();
        return new Variable((SourceNode.Array) source.root(), source.name(), source.location(), scope, owned);
    }

    /// An array that is open already, by itself: it has no name and no coordinates.
    ///
    /// @param location for messages
    public static Variable of(SourceNode.Array array, String location) {
        return new Variable(array, "", location, Scope.none(), null);
    }

    /// The last name of its path.
    public String name() {
        return name;
    }

    /// Its path or URL, for messages. It holds no secret.
    public String location() {
        return location;
    }

    /// The whole array as it is stored, whatever has been selected or decoded.
    public SourceNode.Array source() {
        return array;
    }

    /// All that has been selected, as one selection of the [#source].
    public Selection selection() {
        return indices == null ? Selection.all() : new AxisSelection(indices);
    }

    /// The selected elements as they are stored, also if this [#isDecoded]. Without a selection, these are the
    /// source's own values.
    public ArraySource stored() {
        return indices == null ? array.values() : array.values().select(selection());
    }

    /// The selected elements: physical values if this [#isDecoded], and else the [#stored] ones. Times stay counts
    /// of their [#timeUnits].
    public ArraySource values() {
        return decoded ? packing().decode(stored()) : stored();
    }

    /// The extent on each axis of the selection.
    public long[] shape() {
        return selection().shapeIn(array.values().shape());
    }

    /// For each axis of the selection, its name or null.
    public List<@Nullable String> dimensionNames() {
        List<@Nullable String> names = new ArrayList<>();
        for (int axis : sourceAxes()) {
            names.add(sourceName(axis));
        }
        return Collections.unmodifiableList(names);
    }

    /// The attributes that suit the [#values]: if they are decoded, without those of the packing.
    public Map<String, @Nullable Object> attributes() {
        return Collections.unmodifiableMap(
                decoded ? packing().decodedAttributes(array.attributes()) : new LinkedHashMap<>(array.attributes()));
    }

    /// How the [#stored] numbers stand for physical values.
    ///
    /// @throws InvalidMetadataException if an attribute of the packing is no number
    public Packing packing() {
        return meaning.packing();
    }

    /// How the numbers count time, or null if they do not. The bounds of a time coordinate count as that does.
    ///
    /// @throws InvalidMetadataException if they do so in a way that is not understood
    public @Nullable TimeUnits timeUnits() {
        return meaning.timeUnits();
    }

    /// The date that an element of a block of the [#stored] values stands for, or null if it is missing.
    ///
    /// @throws IllegalStateException if there are no [#timeUnits], and the type is no datetime
    /// @throws io.zarrjet.io.ZarrException if the number is too large for a date
    public @Nullable CfDate date(NdArray stored, long... index) {
        return meaning.date(stored, index);
    }

    /// Whether this is a result of [#decoded].
    public boolean isDecoded() {
        return decoded;
    }

    /// The same with physical [#values]: missing ones are NaN, and the others are scaled.
    ///
    /// @throws InvalidMetadataException if an attribute of the packing is no number
    public Variable decoded() {
        var _ = packing();
        return new Variable(this, indices, true, warnings, named);
    }

    /// Selects by position, and so from the coordinates too.
    ///
    /// @throws IllegalArgumentException for points and masks, whose elements lie along no axis
    /// @throws IndexOutOfBoundsException if the selection does not fit the shape
    public Variable select(Selection selection) {
        Resolved before = Resolved.of(selection(), array.values().shape());
        Resolved both = before.then(Resolved.of(selection, before.shape()));
        List<Index> each = both == null ? null : both.indices();
        if (each == null) {
            throw new IllegalArgumentException("a variable takes an index for each axis, not points or a mask");
        }
        return new Variable(this, each, decoded, warnings, named);
    }

    /// Selects by coordinate, as in `lat=48.1,lon=10:20,time=2020-02:2020-03,station=Oslo`.
    ///
    /// - A number, or a date with hours and minutes, takes the nearest point and drops the axis. It may lie up to
    ///   one cell outside the axis. A text label drops the axis too.
    /// - A range includes both ends, in either order. An end may be left out.
    /// - A partial date means its whole period, and keeps the axis.
    ///
    /// @throws IllegalArgumentException if there is no such coordinate, or nothing of it is selected
    public Variable select(String labels) {
        List<@Nullable String> names = dimensionNames();
        Index[] chosen = new Index[names.size()];
        List<String> notes = new ArrayList<>(warnings);
        Map<String, Coordinate> used = new HashMap<>(named);
        for (LabelTerm term : LabelTerm.parse(labels)) {
            Coordinate whole = scope.coordinate(term.name());
            int axis = whole == null ? -1 : names.indexOf(whole.dimension());
            if (whole == null || axis < 0) {
                throw term.unknown(location, names, scope);
            }
            if (chosen[axis] != null) {
                throw new IllegalArgumentException("the axis " + whole.dimension() + " is selected twice");
            }
            used.put(whole.dimension(), whole);
            Index index = term.locate(along(sourceAxes()[axis], whole), notes);
            for (int same = axis; same < chosen.length; same++) {
                chosen[same] = whole.dimension().equals(names.get(same)) ? index : chosen[same];
            }
        }
        for (int axis = 0; axis < chosen.length; axis++) {
            chosen[axis] = chosen[axis] == null ? Index.all() : chosen[axis];
        }
        return new Variable(this, select(Selection.of(chosen)).indices, decoded, List.copyOf(notes), used);
    }

    /// Sentences for people about a file or a selection that may not give what was meant. Reading may add to
    /// them, so ask afterwards.
    public List<String> warnings() {
        return Stream.concat(scope.warnings().stream(), warnings.stream())
                .distinct()
                .toList();
    }

    List<String> selectionWarnings() {
        return warnings;
    }

    /// The selected part of the coordinate of an axis of the selection, or null if the axis has none. That is the
    /// one that the axis was selected by, or else the array of the axis's name, in this variable's group or one
    /// above.
    ///
    /// @throws InvalidMetadataException if it is not as long as the axis
    public @Nullable Coordinate coordinate(int axis) {
        return sourceCoordinate(sourceAxes()[axis]);
    }

    /// As [#coordinate(int)], for the axis of a name.
    ///
    /// @throws IllegalArgumentException if the selection has no such axis
    public @Nullable Coordinate coordinate(String dimension) {
        int axis = dimensionNames().indexOf(dimension);
        if (axis < 0) {
            throw new IllegalArgumentException(
                    location + " has no axis " + Json.show(dimension) + "; its axes are " + dimensionNames());
        }
        return coordinate(axis);
    }

    /// The coordinates of the axes that the selection has dropped. Each has one label, and its variable no axis.
    public List<Coordinate> scalarCoordinates() {
        List<Coordinate> points = new ArrayList<>();
        for (int axis = 0; indices != null && axis < indices.size(); axis++) {
            Coordinate point = isDropped(axis) ? sourceCoordinate(axis) : null;
            if (point != null) {
                points.add(point);
            }
        }
        return points;
    }

    /// Another variable in this one's group or above, or null if there is none of that name. It is selected like
    /// this one on the axes that they share, and not decoded. Attributes such as `bounds` and `coordinates` name
    /// them.
    public @Nullable Variable related(String other) {
        Variable whole = scope.variable(other);
        if (whole == null || indices == null) {
            return whole;
        }
        Index[] shared = new Index[whole.shape().length];
        for (int axis = 0; axis < shared.length; axis++) {
            String dimension = whole.sourceName(axis);
            int own = dimension == null ? -1 : array.dimensionNames().indexOf(dimension);
            shared[axis] = own < 0 ? Index.all() : indices.get(own);
        }
        return whole.select(Selection.of(shared));
    }

    /// The [#values], [#attributes] and [#dimensionNames] as a node, such as a copy takes. It is the [#source] if
    /// nothing has changed.
    public SourceNode.Array node() {
        if (indices == null && (!decoded || packing().isIdentity())) {
            return array;
        }
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>(attributes());
        List<@Nullable String> names = array.dimensionNames().isEmpty() ? List.of() : dimensionNames();
        attributes.computeIfPresent("_ARRAY_DIMENSIONS", (_, _) -> names);
        return array.derive(values(), attributes, names);
    }

    private @Nullable Coordinate sourceCoordinate(int axis) {
        String dimension = sourceName(axis);
        Coordinate whole = dimension == null
                ? null
                : named.containsKey(dimension) ? named.get(dimension) : scope.coordinate(dimension);
        return whole == null || !whole.dimension().equals(dimension) ? null : along(axis, whole);
    }

    private Coordinate along(int axis, Coordinate whole) {
        whole.checkLength(array.values().shape()[axis], location);
        return indices == null ? whole : whole.select(indices.get(axis));
    }

    private @Nullable String sourceName(int axis) {
        return array.dimensionNames().isEmpty() ? null : array.dimensionNames().get(axis);
    }

    private boolean isDropped(int axis) {
        return indices != null && indices.get(axis) instanceof AxisSelection.At;
    }

    /// For each axis of the selection, that of the source.
    private int[] sourceAxes() {
        int[] axes = new int[shape().length];
        for (int axis = 0, kept = 0; kept < axes.length; axis++) {
            if (!isDropped(axis)) {
                axes[kept++] = axis;
            }
        }
        return axes;
    }

    Meaning meaning() {
        return meaning;
    }

    /// Closes what [#open] opened, for all views of it. It does nothing for the variable of a [Dataset].
    @Override
    public void close() {
        if (owned != null) {
            try {
                scope.close();
            } finally {
                owned.close();
            }
        }
    }
}
