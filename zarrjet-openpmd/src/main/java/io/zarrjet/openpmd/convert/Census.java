package io.zarrjet.openpmd.convert;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.hdf5.Hdf5Node;
import io.zarrjet.openpmd.tree.Node;

/// Ends a walk that HDF5's links would make endless. An object with several names is copied once for each.
final class Census {
    private static final int MAX_NODES = 1_000_000;

    private int nodes;

    void count(Node node) {
        if (node instanceof Hdf5Node linked && linked.isOwnAncestor()) {
            throw new UnsupportedFeatureException("links back to a group that holds it, which Zarr cannot express")
                    .at(node.location());
        }
        if (++nodes > MAX_NODES) {
            throw new UnsupportedFeatureException("the source has more than " + MAX_NODES + " groups and arrays")
                    .at(node.location());
        }
    }
}
