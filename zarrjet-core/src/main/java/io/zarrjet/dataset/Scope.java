package io.zarrjet.dataset;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ZarrException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Where a variable finds its coordinates: in its group, and then in the groups above, as netCDF-4 does.
///
/// Groups above the location that was opened are opened only when a name is looked for there. Each coordinate is
/// opened once, and so is read once.
final class Scope implements AutoCloseable {
    private final SourceNode.@Nullable Group group;
    private final String location;
    private final Map<String, Optional<Coordinate>> found = new HashMap<>();
    private final @Nullable ZarrOptions options;
    /// Whose root this is, or null.
    private final @Nullable OpenedSource source;

    /// Whether what lies above the source is still to be opened.
    private boolean mayClimb;

    /// Whether a variable has been taken from above, whose source's warnings then count.
    private boolean borrows;

    private @Nullable Scope parent;
    private @Nullable OpenedSource openedParent;
    private @Nullable ZarrException refusal;

    private Scope(
            SourceNode.@Nullable Group group,
            String location,
            @Nullable OpenedSource source,
            @Nullable ZarrOptions options) {
        this.group = group;
        this.location = location;
        this.source = source;
        mayClimb = options != null;
        this.options = options;
    }

    /// That of a group, which looks no higher.
    static Scope of(SourceNode.Group group, String location) {
        return new Scope(group, location, null, null);
    }

    /// @param options for opening the groups above, or null to look no higher
    static Scope of(OpenedSource source, @Nullable ZarrOptions options) {
        return new Scope(
                source.root() instanceof SourceNode.Group group ? group : null, source.location(), source, options);
    }

    static Scope none() {
        return new Scope(null, "", null, null);
    }

    /// That of a group in this one.
    Scope inner(String name, SourceNode.Group child) {
        Scope inner = new Scope(child, locate(name), null, null);
        inner.parent = this;
        return inner;
    }

    String location() {
        return location;
    }

    String locate(String name) {
        return location.endsWith("/")
                ? location.concat(name)
                : location.concat("/").concat(name);
    }

    /// The nearest array of a name, if that labels one axis.
    synchronized @Nullable Coordinate coordinate(String name) {
        Optional<Coordinate> known = found.get(name);
        if (known == null) {
            if (group != null && group.children().get(name) instanceof SourceNode.Array array) {
                known = Optional.ofNullable(Coordinate.of(new Variable(array, name, locate(name), this, null)));
            } else {
                Scope above = parent();
                known = Optional.ofNullable(above == null ? null : above.coordinate(name));
                borrows |= known.isPresent();
            }
            found.put(name, known);
        }
        return known.orElse(null);
    }

    /// The nearest array of a name.
    synchronized @Nullable Variable variable(String name) {
        if (group != null && group.children().get(name) instanceof SourceNode.Array array) {
            return new Variable(array, name, locate(name), this, null);
        }
        Scope above = parent();
        Variable outer = above == null ? null : above.variable(name);
        borrows |= outer != null;
        return outer;
    }

    /// What the sources of its variables have had to say so far.
    synchronized List<String> warnings() {
        List<String> all = new ArrayList<>(source == null ? List.of() : source.warnings());
        if (parent != null && (source == null || borrows)) {
            all.addAll(parent.warnings());
        }
        return all;
    }

    /// The end of a sentence about a coordinate that was not found: why a group could not be searched, if so.
    synchronized String obstacle() {
        return refusal != null ? " (" + refusal.getMessage() + ")" : parent == null ? "" : parent.obstacle();
    }

    private @Nullable Scope parent() {
        if (mayClimb && source != null && options != null) {
            try {
                openedParent = source.openParent(options);
                parent = openedParent == null ? null : of(openedParent, options);
            } catch (PermissionDeniedException e) {
                // So do buckets answer for what is absent.
                refusal = e;
            }
        }
        mayClimb = false;
        return parent;
    }

    /// Closes the groups that were opened to look in.
    @Override
    public synchronized void close() {
        mayClimb = false;
        if (openedParent != null && parent != null) {
            try {
                parent.close();
            } finally {
                openedParent.close();
            }
        }
    }
}
