package io.zarrjet.hdf5.tree;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.hdf5.Hdf5Dataset;
import io.zarrjet.hdf5.Hdf5Object;
import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.hdf5.tree.DimensionScales.NamedDataset;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.reference.AxisNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// An HDF5 file as a hierarchy whose members are opened on demand. Dimension scales and labels become dimension
/// names, and the attributes and datasets by which HDF5 and netCDF-4 keep track of them are left out.
public final class Hdf5Hierarchy {
    private static final String BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable";

    /// What netCDF puts before a variable that has a dimension's name, but is not its coordinate.
    private static final String RENAMED = "_nc4_non_coord_";

    private static final Set<String> BOOKKEEPING = Set.of(
            "DIMENSION_LIST",
            "DIMENSION_LABELS",
            "REFERENCE_LIST",
            "_Netcdf4Dimid",
            "_Netcdf4Coordinates",
            "_NCProperties",
            "_nc3_strict");

    private final DimensionScales scales = new DimensionScales();
    private final boolean netcdf;

    /// For each kind of loss, the opened datasets that have it.
    private final SortedMap<String, SortedSet<String>> losses = new TreeMap<>();

    /// Before version 4.4.1, netCDF marked only its dimensions. But it has always tracked the order of links.
    Hdf5Hierarchy(Hdf5Object root) {
        netcdf = root.attributes().containsKey("_NCProperties")
                || (root.tracksLinkOrder()
                        && DimensionScales.anyDataset(
                                root, dataset -> dataset.object().attributes().containsKey("_Netcdf4Dimid")));
    }

    private synchronized void noteLoss(String loss, String dataset) {
        losses.computeIfAbsent(loss, _ -> new TreeSet<>()).add(dataset);
    }

    /// See [io.zarrjet.copy.SourceTree#omissions].
    synchronized List<String> omissions() {
        return losses.entrySet().stream()
                .map(loss -> "not taken from the HDF5 file: " + loss.getKey() + ", in "
                        + loss.getValue().first()
                        + (loss.getValue().size() > 1
                                ? " and " + (loss.getValue().size() - 1) + " more"
                                : ""))
                .toList();
    }

    /// @throws UnsupportedFeatureException if a link has led back to a group that holds it
    public static void refuseCycle(Hdf5Object group) {
        if (group.isOwnAncestor()) {
            throw new UnsupportedFeatureException("links back to a group that holds it, which Zarr cannot express")
                    .at(group.location());
        }
    }

    SourceNode group(Hdf5Object group) {
        refuseCycle(group);
        return SourceNode.Group.lazy(attributes(group), () -> names(group), name -> member(group, name));
    }

    private List<String> names(Hdf5Object group) {
        return group.names().stream()
                .filter(name -> isListed(group, name))
                .map(name -> netcdf && name.startsWith(RENAMED) ? name.substring(RENAMED.length()) : name)
                .toList();
    }

    /// A member that cannot be read is listed, so that it is missed by nobody who wants all.
    private static boolean isListed(Hdf5Object group, String name) {
        try {
            Hdf5Object member = group.child(name);
            return member != null && !isBookkeeping(member);
        } catch (ZarrException e) {
            if (e instanceof StoreException) {
                throw e;
            }
            return true;
        }
    }

    private static boolean isBookkeeping(Hdf5Object member) {
        return member.isTypeDefinition()
                || (member.isDataset()
                        && DimensionScales.isScale(member)
                        && String.valueOf(member.attributes().get("NAME")).startsWith(BARE_DIMENSION));
    }

    private @Nullable SourceNode member(Hdf5Object group, String name) {
        Hdf5Object renamed = netcdf ? group.child(RENAMED + name) : null;
        Hdf5Object member = renamed != null ? renamed : group.child(name);
        if (member == null || isBookkeeping(member)) {
            return null;
        }
        return member.isDataset() ? array(new NamedDataset(name, member)) : group(member);
    }

    private SourceNode array(NamedDataset dataset) {
        Hdf5Object object = dataset.object();
        Hdf5Dataset values = object.dataset().checkReadable();
        for (String loss : values.losses()) {
            noteLoss(loss, object.location());
        }
        long[] shape = values.shape();
        long[] maxShape = object.dataspace().maxShape();
        List<@Nullable String> names = new ArrayList<>();
        for (int axis = 0; axis < shape.length; axis++) {
            NamedDataset scale = scales.of(dataset, axis);
            Object label = DimensionScales.item(object.attributes().get("DIMENSION_LABELS"), axis);
            names.add(label instanceof String text && !text.isEmpty() ? text : scale == null ? null : scale.name());
            if (netcdf && scale != null && maxShape[axis] == FieldReader.UNDEFINED) {
                shape[axis] = Math.max(shape[axis], scales.unlimitedLength(scale));
            }
        }
        return new SourceNode.Array(
                Arrays.equals(shape, values.shape()) ? values : PaddedDataset.ofVariable(values, Region.ofShape(shape)),
                attributes(object),
                AxisNames.complete(names, shape));
    }

    private Map<String, @Nullable Object> attributes(Hdf5Object object) {
        Map<String, @Nullable Object> kept = new LinkedHashMap<>();
        boolean scale = DimensionScales.isScale(object);
        object.attributes().forEach((name, value) -> {
            boolean marksScale = scale && (name.equals("CLASS") || (netcdf && name.equals("NAME")));
            if (!BOOKKEEPING.contains(name) && !marksScale) {
                // netCDF has no scalar attributes, and its readers show a list of one as a scalar.
                kept.put(name, netcdf && value instanceof List<?> one && one.size() == 1 ? one.getFirst() : value);
            }
        });
        return kept;
    }
}
