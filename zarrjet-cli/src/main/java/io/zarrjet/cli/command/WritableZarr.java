package io.zarrjet.cli.command;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UnsupportedFeatureException;
import java.util.List;

/// Opens what a command is to change. That must be a Zarr, and any other format is refused by its name.
public final class WritableZarr {
    private WritableZarr() {}

    public static ZarrNode open(String location, ZarrOptions options) {
        ZarrNode node = openZarr(location, options);
        if (!node.store().traits().isWritable()) {
            node.close();
            throw new UnsupportedFeatureException("this store is read-only; copy it to a Zarr first")
                    .at(node.location());
        }
        return node;
    }

    private static ZarrNode openZarr(String location, ZarrOptions options) {
        try {
            return Zarr.open(location, options);
        } catch (NodeNotFoundException noZarr) {
            // If this fails too, it knows more: which members there are, or what kind of file it is.
            try (OpenedSource other = Sources.open(location, options.withWritable(false))) {
                throw new UnsupportedFeatureException(other.format() + " cannot be changed; copy it to a Zarr first")
                        .at(other.location());
            }
        }
    }

    public static ZarrArray openArray(String location, ZarrOptions options) {
        ZarrNode node = open(location, options);
        if (node instanceof ZarrArray array) {
            return array;
        }
        node.close();
        throw new NodeNotFoundException("this is a group, not an array").at(node.location());
    }

    /// The array itself, or all arrays beneath a group.
    public static List<ZarrArray> arraysIn(ZarrNode root) {
        return (root instanceof ZarrGroup group ? group.walk().values() : List.of(root))
                .stream()
                        .filter(ZarrArray.class::isInstance)
                        .map(ZarrArray.class::cast)
                        .toList();
    }
}
