package io.zarrjet.openpmd.zarr;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Dataset;
import io.zarrjet.openpmd.tree.Node;
import io.zarrjet.openpmd.tree.Session;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A Zarr group or array as a node.
public record ZarrTree(ZarrNode node, Session session) implements Node {
    public static Node open(String location, Session session) {
        ZarrGroup root = Zarr.openGroup(location, session.zarrOptions());
        session.closeLater(root::close);
        return new ZarrTree(root, session);
    }

    @Override
    public String location() {
        return node.location();
    }

    @Override
    public Map<String, @Nullable Object> attributes() {
        return node.attributes();
    }

    @Override
    public List<String> names() {
        session.checkOpen();
        return node instanceof ZarrGroup group ? group.childNames() : List.of();
    }

    @Override
    public @Nullable Node child(String name) {
        session.checkOpen();
        boolean valid = !name.isEmpty() && !name.contains("/") && !name.equals(".") && !name.equals("..");
        try {
            return valid && node instanceof ZarrGroup group ? new ZarrTree(group.get(name), session) : null;
        } catch (NodeNotFoundException e) {
            return null;
        }
    }

    @Override
    public @Nullable Dataset dataset() {
        return node instanceof ZarrArray array ? new Values(array, session) : null;
    }

    private static final class Values extends Dataset {
        private final ZarrArray array;
        private final Session session;

        Values(ZarrArray array, Session session) {
            super(array.location(), array.dataType(), array.shape());
            this.array = array;
            this.session = session;
        }

        @Override
        public NdArray fill() {
            return array.fillValue();
        }

        @Override
        public long[] blockShape() {
            return array.chunkShape();
        }

        @Override
        public long nextCut(long index) {
            long extent = array.chunkShape()[0];
            return Math.ceilDiv(index, extent) * extent;
        }

        @Override
        protected void read(Region region, NdArray out) {
            session.checkOpen();
            array.readInto(region, out);
        }
    }
}
