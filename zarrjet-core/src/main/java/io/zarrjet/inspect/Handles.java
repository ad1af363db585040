package io.zarrjet.inspect;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.engine.Engine;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.Node;
import io.zarrjet.format.Stored;
import io.zarrjet.io.memory.Tally;

/// Gives the engine's view of an open node, from what its handle exports and without a request to the store.
final class Handles {
    private Handles() {}

    static Node node(ZarrArray array) {
        Stored stored = new Stored(array.zarrFormat(), true, array.metadata(), array.attributes());
        return Node.unstored(array.store(), prefix(array), stored.parse());
    }

    /// It adds to the handle's counters, and has no cache, so that all that it reads comes from the store.
    static StoredArray bind(ZarrArray array) {
        ZarrOptions options = array.options();
        Engine.Settings settings = new Engine.Settings(
                options.memoryBudget(), options.writeEmptyChunks(), false, options.failOnMissingChunks(), null);
        return new Engine(node(array), settings, (Tally) array.counters()).array();
    }

    /// The start of the keys under a node.
    static String prefix(ZarrNode node) {
        return node.path().isEmpty() ? "" : node.path() + "/";
    }
}
