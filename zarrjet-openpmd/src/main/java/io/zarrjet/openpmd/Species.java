package io.zarrjet.openpmd;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.numeric.Doubles;
import io.zarrjet.openpmd.tree.ConstantDataset;
import io.zarrjet.openpmd.tree.SiUnits;
import io.zarrjet.openpmd.tree.StoredDataset;
import io.zarrjet.openpmd.tree.TreeNode;
import io.zarrjet.openpmd.tree.TypedAttributes;
import io.zarrjet.openpmd.tree.UnknownNames;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The particles of one kind at one iteration.
///
/// The quantities are those of openPMD-viewer's `get_particle`, in SI units:
///
/// | Quantity | Meaning |
/// |---|---|
/// | `x`, `y`, `z`, `r` | `position` plus `positionOffset` |
/// | `ux`, `uy`, `uz`, `ur` | `momentum` / (`mass` × c); the plain momentum if any mass is zero |
/// | `w` | `weighting` |
/// | any of the [#componentNames] | that component |
///
/// Under the ED-PIC extension, values that are stored for a whole macroparticle are given for one real particle.
public final class Species {
    private static final String PATCHES = "particlePatches";
    private static final List<String> AXES = List.of("x", "y", "z", "r");

    private final String name;
    private final TreeNode node;
    private final boolean weighted;
    private final Map<String, TreeNode> records = new HashMap<>();
    private final Map<String, TreeNode> components = new TreeMap<>();
    private final Map<String, RecordComponent> opened = new ConcurrentHashMap<>();

    Species(String name, TreeNode node, boolean weighted) {
        this.name = name;
        this.node = node;
        this.weighted = weighted;
        for (String recordName : node.names()) {
            if (!recordName.equals(PATCHES)) {
                TreeNode record = node.require("record", recordName);
                records.put(recordName, record);
                if (RecordComponent.isScalar(record)) {
                    components.put(recordName, record);
                }
                for (String part : record.names()) {
                    components.put(recordName + "/" + part, record.require("component", part));
                }
            }
        }
    }

    /// The name, such as `electrons`.
    public String name() {
        return name;
    }

    /// The attributes, in the form of [Series#attributes].
    public Map<String, @Nullable Object> attributes() {
        return node.attributes();
    }

    /// The number of particles.
    public long size() {
        long ofConstants = 0;
        // Positions come first, since they are what every species must have.
        for (String path : components.keySet().stream()
                .sorted(Comparator.comparing(each -> !each.startsWith("position/")))
                .toList()) {
            TreeNode component = Objects.requireNonNull(components.get(path));
            StoredDataset stored = component.dataset();
            if (stored != null) {
                return Region.ofShape(stored.shape()).size();
            }
            TypedAttributes attributes = new TypedAttributes(component);
            if (attributes.has("shape")) {
                ofConstants = Math.max(
                        ofConstants,
                        Arrays.stream(attributes.integers("shape")).max().orElse(0));
            }
        }
        return ofConstants;
    }

    /// The sorted names of what is stored, such as `position/x` and `weighting`.
    public List<String> componentNames() {
        return List.copyOf(components.keySet());
    }

    /// A component as it is stored.
    public RecordComponent component(String path) {
        TreeNode component = components.get(path);
        if (component == null) {
            throw UnknownNames.unknown("record", path, componentNames()).at(node.location());
        }
        return opened.computeIfAbsent(path, _ -> new RecordComponent(component, new long[] {size()}));
    }

    /// The sorted names of the quantities, each by its short name where it has one.
    public List<String> quantities() {
        Set<String> names = new TreeSet<>(components.keySet());
        for (String axis : AXES) {
            if (names.remove("position/" + axis)) {
                names.remove("positionOffset/" + axis);
                names.add(axis);
            }
            if (names.remove("momentum/" + axis)) {
                names.add("u" + axis);
            }
        }
        if (names.remove("weighting")) {
            names.add("w");
        }
        return List.copyOf(names);
    }

    /// Reads quantities of the particles that lie in all the ranges.
    ///
    /// The ranges are tested block by block, so beside the result this needs a bit for each particle and a few
    /// blocks. Blocks without a match are not read for the other quantities.
    ///
    /// @throws io.zarrjet.io.InvalidMetadataException if a quantity needs a mass or weighting that is absent
    public Particles read(List<String> quantities, Range... ranges) {
        long size = size();
        try {
            return read(quantities, ranges, size, true).run();
        } catch (ParticleBatch.Massless e) {
            return read(quantities, ranges, size, false).run();
        }
    }

    /// Sums the weighting of the particles that lie in all the ranges, in bins of one or two quantities. Without a
    /// weighting, each particle counts once.
    ///
    /// ```java
    /// ParticleHistogram spectrum = species.histogram(List.of(Binning.of("uz", 200)), Range.above("uz", 1));
    /// ```
    ///
    /// It holds only the bins and a few blocks for each core. It reads the particles once, or twice if an axis has
    /// no limits.
    ///
    /// @throws IllegalArgumentException unless there are one or two axes, with up to 2^24 bins in all
    /// @throws io.zarrjet.io.ZarrException if an axis has no limits and one of its values is infinite
    public ParticleHistogram histogram(List<Binning> axes, Range... ranges) {
        try {
            return histogram(axes, ranges, true);
        } catch (ParticleBatch.Massless e) {
            return histogram(axes, ranges, false);
        }
    }

    private ParticleHistogram histogram(List<Binning> axes, Range[] ranges, boolean normalised) {
        long size = size();
        String weight = components.containsKey("weighting") ? "w" : null;
        return new HistogramPasses(axes, weight, names -> read(names, ranges, size, normalised))
                .run(axes.stream()
                        .map(axis -> unit(quantity(axis.quantity, size, normalised)))
                        .toList());
    }

    private String unit(Quantity quantity) {
        Quantity.Input mass = quantity.mass();
        if (mass != null && !(mass.isConstant() && mass.constant() == 0)) {
            return "mc";
        }
        String record = quantity.base().path().split("/", -1)[0];
        return record.equals("position") ? "m" : SiUnits.of(Objects.requireNonNull(records.get(record)));
    }

    private ParticleRead read(List<String> names, Range[] ranges, long size, boolean normalised) {
        Map<String, Quantity> wanted = new LinkedHashMap<>();
        names.forEach(each -> wanted.put(each, quantity(each, size, normalised)));
        List<ParticleRead.Filter> filters = Arrays.stream(ranges)
                .map(range ->
                        new ParticleRead.Filter(quantity(range.quantity, size, normalised), range.lower, range.upper))
                .toList();
        return new ParticleRead(size, wanted, filters);
    }

    private Quantity quantity(String quantity, long size, boolean normalised) {
        String path = quantity;
        Quantity.Input offset = null;
        Quantity.Input mass = null;
        if (AXES.contains(quantity) && components.containsKey("position/" + quantity)) {
            path = "position/" + quantity;
            offset = components.containsKey("positionOffset/" + quantity)
                    ? input("positionOffset/" + quantity, size)
                    : null;
        } else if (quantity.startsWith("u")
                && AXES.contains(quantity.substring(1))
                && components.containsKey("momentum/" + quantity.substring(1))) {
            path = "momentum/" + quantity.substring(1);
            mass = normalised
                    ? needed("mass", quantity + " is momentum over mass; " + path + " is the plain momentum", size)
                    : null;
        } else if (quantity.equals("w") && components.containsKey("weighting")) {
            path = "weighting";
        } else if (!components.containsKey(quantity)) {
            throw UnknownNames.unknown("quantity", quantity, quantities()).at(node.location());
        }
        TypedAttributes record = new TypedAttributes(Objects.requireNonNull(records.get(path.split("/")[0])));
        boolean identity =
                path.equals("id") && Doubles.isInteger(component(path).dataType());
        boolean scaled = weighted && !identity && !path.equals("weighting") && record.number("macroWeighted", 0) == 1;
        double power = scaled ? record.number("weightingPower", 0) : 0;
        Quantity.Input weight = power == 0 ? null : needed("weighting", path + " is stored for macroparticles", size);
        return new Quantity(input(path, size), identity, weight, power, offset, mass);
    }

    private Quantity.Input needed(String path, String reason, long size) {
        if (!components.containsKey(path)) {
            throw new InvalidMetadataException("the species has no \"" + path + "\", and " + reason)
                    .at(node.location());
        }
        return input(path, size);
    }

    private Quantity.Input input(String path, long size) {
        RecordComponent component = component(path);
        StoredDataset values = component.values;
        if (!Doubles.isNumber(values.dataType()) || Doubles.parts(values.dataType()) == 2) {
            throw new UnsupportedFeatureException("a quantity needs real numbers, not " + values.dataType())
                    .at(values.location());
        }
        if (component.isConstant()) {
            return new Quantity.Input(
                    path, new ConstantDataset(values.location(), values.fill(), new long[] {size}), component.unitSI());
        }
        if (!Arrays.equals(values.shape(), new long[] {size})) {
            throw new InvalidMetadataException("has the shape " + Arrays.toString(values.shape())
                            + ", but the species has " + size + " particles")
                    .at(values.location());
        }
        return new Quantity.Input(path, values, component.unitSI());
    }
}
