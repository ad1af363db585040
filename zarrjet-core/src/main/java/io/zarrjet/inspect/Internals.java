package io.zarrjet.inspect;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.engine.Engine;
import java.lang.invoke.MethodHandles;

/// Reaches what lies behind a [ZarrArray], which cannot hand it out without exporting it.
final class Internals {
    private Internals() {}

    static Engine engine(ZarrArray array) {
        try {
            return (Engine) MethodHandles.privateLookupIn(ZarrArray.class, MethodHandles.lookup())
                    .findVarHandle(ZarrArray.class, "engine", Engine.class)
                    .get(array);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ZarrArray has no engine", e);
        }
    }

    /// The start of the keys under a node.
    static String prefix(ZarrNode node) {
        return node.path().isEmpty() ? "" : node.path() + "/";
    }
}
