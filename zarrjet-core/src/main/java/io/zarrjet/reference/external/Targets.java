package io.zarrjet.reference.external;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.file.FileStore;
import io.zarrjet.store.key.FileUrls;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.key.Percent;
import io.zarrjet.store.remote.Requests;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Turns the locations in one set of references into stores and keys, or refuses them.
///
/// A location must lie beneath the set's own folder, or beneath a prefix of [StoreOptions#allowed]. Paths are
/// compared once links are followed, and the file is then opened by that real name.
///
/// The login and query of a prefix go with requests beneath it. The user's headers go to one server at most: the
/// set's, or if the set is on a disk, the only one that was allowed.
public final class Targets implements AutoCloseable {
    private static final int MAX_KNOWN = 4096;

    private final StoreOptions options;
    private final boolean escaped;
    private final @Nullable Path homePath;
    private final @Nullable Address homeUrl;
    private final List<Path> folders = new ArrayList<>();
    private final List<Address> prefixes = new ArrayList<>();
    private final @Nullable String serverForHeaders;
    private final Map<String, Target> known = new ConcurrentHashMap<>();
    private final Map<String, Store> stores = new HashMap<>();
    private volatile boolean closed;

    /// A place that may be read.
    ///
    /// @param path the real one of a local file
    record Place(Store store, String key, @Nullable Path path) {}

    /// @param home the set's own folder, from which relative locations start
    /// @param escaped whether the format percent-encodes all its URLs, and not only those of HTTP
    public Targets(String home, boolean escaped, StoreOptions options) {
        this.options = options;
        this.escaped = escaped;
        homeUrl = Address.isUrl(home) ? Address.of(home, false) : null;
        homePath = homeUrl == null ? real(path(home, true)) : null;
        allow(home);
        options.allowed().forEach(this::allow);
        boolean one = homeUrl != null
                || prefixes.stream().map(Address::server).distinct().count() == 1;
        serverForHeaders = one ? prefixes.getFirst().server() : null;
    }

    private void allow(String prefix) {
        try {
            if (Address.isUrl(prefix)) {
                prefixes.add(Address.of(prefix, false));
            } else {
                folders.add(real(path(prefix, true)));
            }
        } catch (UnsupportedFeatureException e) {
            throw new IllegalArgumentException("cannot allow " + UrlSecrets.hide(prefix) + ": " + e.problem(), e);
        }
    }

    /// Those of a store with these targets: remote if any target may be.
    public StoreTraits traits() {
        return prefixes.isEmpty() ? StoreTraits.local() : new Requests(options).traits();
    }

    /// The file at a location. Nothing is checked or requested until it is read.
    public Target at(String location) {
        Target target = known.get(location);
        if (target == null) {
            if (known.size() >= MAX_KNOWN) {
                known.clear();
            }
            String home = location.startsWith("/") || location.contains("://")
                    ? ""
                    : homeUrl != null ? homeUrl.toString() : String.valueOf(homePath);
            target = new Target(home, location, () -> place(location), null);
            known.put(location, target);
        }
        return target;
    }

    private Place place(String location) {
        if (Address.isUrl(location)) {
            return place(Address.of(location, escaped));
        }
        if (location.contains("::") && location.contains("://")) {
            throw new UnsupportedFeatureException("a chain of URLs, joined by \"::\", is not supported");
        }
        // Beside a URL, a relative name is a key, which need not be a possible path on this system.
        if (homeUrl != null && !FileUrls.isOne(location) && !new File(location).isAbsolute()) {
            return place(homeUrl.resolve(location, homeUrl.isHttp()));
        }
        Path path = path(location, escaped);
        return place(homePath == null ? path : homePath.resolve(path));
    }

    private Place place(Path named) {
        // With no folder allowed the disk is not even asked: on Windows, a path may name a host.
        if (folders.isEmpty()) {
            throw refusal(Objects.requireNonNullElse(named.getParent(), named).toString());
        }
        Path real;
        boolean exists = true;
        try {
            real = named.toRealPath();
        } catch (IOException _) {
            // Such a name is good only for choosing the message: it may still lead over a link.
            real = real(named);
            exists = false;
        }
        Path folder = Objects.requireNonNullElse(real.getParent(), real);
        if (folders.stream().noneMatch(real::startsWith)) {
            throw refusal(folder.toString());
        }
        if (!exists || !Files.isRegularFile(real)) {
            throw new CorruptDataException(Target.MISSING);
        }
        return new Place(new FileStore(folder, options), String.valueOf(real.getFileName()), real);
    }

    private Place place(Address url) {
        Address prefix = prefixes.stream()
                .filter(each -> each.holds(url))
                .max(Comparator.comparingInt(each -> each.names().size()))
                .orElseThrow(() -> refusal(url.folder().toString()));
        if (!Keys.isValid(url.key())) {
            throw new CorruptDataException("the URL names no file");
        }
        Address signed = new Address(
                url.server(),
                url.login().isEmpty() ? prefix.login() : url.login(),
                url.names(),
                url.query().isEmpty() ? prefix.query() : url.query());
        StoreOptions sent = url.server().equals(serverForHeaders) ? options : options.withoutHeaders();
        if (url.isHttp()
                && !(signed.login().equals(prefix.login()) && signed.query().equals(prefix.query()))) {
            // Each file may have a signature of its own. Such a store holds nothing that needs closing.
            return new Place(Store.open(signed.root(), sent), url.key(), null);
        }
        synchronized (stores) {
            checkOpen();
            return new Place(stores.computeIfAbsent(signed.root(), root -> Store.open(root, sent)), url.key(), null);
        }
    }

    private static UnsupportedFeatureException refusal(String prefix) {
        return new UnsupportedFeatureException("that is outside the references' own folder; if you trust them, pass"
                + " --allow " + prefix + " (StoreOptions.withAllowed in the library, the option allow in Spark)");
    }

    private static Path path(String location, boolean escaped) {
        String path = location;
        if (FileUrls.isOne(location)) {
            path = location.substring("file:".length()).replaceFirst("(?i)^//(localhost(?=/))?", "");
            path = File.separatorChar == '\\' && path.indexOf(':') == 2 ? path.substring(1) : path;
            path = escaped ? Percent.decode(path) : path;
        }
        try {
            return Path.of(path);
        } catch (InvalidPathException e) {
            throw new CorruptDataException("that cannot be a file name here: " + e.getReason(), e);
        }
    }

    private static Path real(Path path) {
        return Path.of(new FileStore(path, StoreOptions.defaults()).identity(""));
    }

    /// @throws IllegalStateException if this is closed
    public void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the references are closed");
        }
    }

    @Override
    public void close() {
        synchronized (stores) {
            closed = true;
            stores.values().forEach(Store::close);
            stores.clear();
        }
    }
}
