package io.zarrjet;

import io.zarrjet.format.Node;

/// An array in a store.
public final class ZarrArray extends ZarrNode {
    ZarrArray(Node node, ZarrOptions options, boolean ownsStore) {
        super(node, options, ownsStore);
    }
}
