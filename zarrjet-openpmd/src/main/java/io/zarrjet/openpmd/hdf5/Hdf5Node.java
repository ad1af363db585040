package io.zarrjet.openpmd.hdf5;

import io.zarrjet.ZarrArray;
import io.zarrjet.hdf5.Hdf5Dataset;
import io.zarrjet.hdf5.Hdf5Object;
import io.zarrjet.hdf5.tree.Hdf5Hierarchy;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.io.SeriesResources;
import io.zarrjet.openpmd.tree.StoredDataset;
import io.zarrjet.openpmd.tree.TreeNode;
import io.zarrjet.reference.ReferencedSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An HDF5 group or dataset as a node.
public final class Hdf5Node implements TreeNode {
    /// A program asks for the same records again and again, and opening one parses its headers and its index.
    private static final int KEPT_CHILDREN = 16;

    private final Hdf5Object object;
    private final LinkedHashMap<String, TreeNode> recent = new LinkedHashMap<>();
    private @Nullable StoredDataset dataset;

    private Hdf5Node(Hdf5Object object) {
        this.object = object;
    }

    /// Opens a file's root group.
    ///
    /// @param blanks whether unwritten chunks read as [StoredDataset#blank], not as zero, where a dataset names no
    ///     fill value
    public static TreeNode open(String location, SeriesResources resources, boolean blanks) {
        return new Hdf5Node(Hdf5Object.open(resources.files().open(location), blanks, resources.blockCounter()));
    }

    @Override
    public String location() {
        return object.location();
    }

    @Override
    public Map<String, @Nullable Object> attributes() {
        return object.attributes();
    }

    @Override
    public List<String> names() {
        return object.names();
    }

    @Override
    public synchronized @Nullable TreeNode child(String name) {
        TreeNode child = recent.get(name);
        if (child == null) {
            Hdf5Object found = object.child(name);
            if (found == null) {
                return null;
            }
            child = new Hdf5Node(found);
        }
        recent.putLast(name, child);
        if (recent.size() > KEPT_CHILDREN) {
            recent.pollFirstEntry();
        }
        return child;
    }

    @Override
    public synchronized @Nullable StoredDataset dataset() {
        if (dataset == null && object.isDataset()) {
            dataset = new Hdf5Values(location(), object.dataset());
        }
        return dataset;
    }

    @Override
    public void checkConvertible() {
        Hdf5Hierarchy.refuseCycle(object);
        if (object.isDataset()) {
            object.dataset().checkReadable();
        }
    }

    private static final class Hdf5Values extends StoredDataset implements ReferencedSource {
        private final Hdf5Dataset values;

        Hdf5Values(String location, Hdf5Dataset values) {
            super(location, values.dataType(), values.shape());
            this.values = values;
        }

        @Override
        public @Nullable ZarrArray referenced() {
            return values.referenced();
        }

        @Override
        public NdArray fill() {
            return values.fillValue();
        }

        @Override
        public long @Nullable [] blockShape() {
            return values.blockShape();
        }

        @Override
        public @Nullable List<Region> dataRegions() {
            return values.dataRegions();
        }

        @Override
        public Stream<Region> dataRegionsIn(Region region) {
            return values.dataRegionsIn(region);
        }

        @Override
        public List<ArraySource> inputSources() {
            return values.inputSources();
        }

        @Override
        public int concurrency() {
            return values.concurrency();
        }

        @Override
        public long nextCut(long index) {
            long[] chunk = values.isFiltered() ? values.blockShape() : null;
            return chunk == null ? index : Math.ceilDiv(index, chunk[0]) * chunk[0];
        }

        @Override
        protected void read(Region region, NdArray out) {
            values.readInto(region, out);
        }
    }
}
