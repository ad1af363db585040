package io.zarrjet.copy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.service.Providers;
import io.zarrjet.reference.json.JsonReferences;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One search for what is at a location that holds no Zarr.
///
/// 1. Going up from the location, find the first file: `era.nc` for `era.nc/t2m`. The providers are asked about
///    that alone. If none opens it, its first bytes say what it is. Over a network, the same round of requests
///    looks for an Icechunk repository.
/// 2. Without a file, the providers are asked about each level, as it may be a format's folder, or a pattern of
///    names. A local search ends at the first folder that exists, or at the format's folder around that.
/// 3. If nothing opens, the error says what the folder is, or which members the Zarr group above it has.
final class SourceSearch {
    private static volatile @Nullable List<SourceProvider> ownProviders;

    private final ZarrOptions options;
    private final ZarrException noZarr;
    private final List<SourcePath> levels;

    /// @param noZarr why the location did not open so far, which stands unless the search finds out more
    SourceSearch(String location, ZarrOptions options, ZarrException noZarr) {
        this.options = options;
        this.noZarr = noZarr;
        levels = SourcePath.levels(location);
    }

    /// Object stores answer 403 for what is absent, so a refusal is no such failure.
    static boolean isOutage(ZarrException failure) {
        return failure instanceof StoreException && !(failure instanceof PermissionDeniedException);
    }

    /// Opens a location such as `repo|icechunk://tag.first/sea/t`, which says itself where its names start.
    static OpenedSource openVersion(String location, ZarrOptions options) {
        int version = location.indexOf(Keys.ICECHUNK) + Keys.ICECHUNK.length();
        int slash = location.indexOf('/', location.startsWith("//", version) ? version + 2 : version);
        String root = slash < 0 ? location : location.substring(0, slash);
        List<String> member = Stream.of(location.substring(root.length()).split("/"))
                .filter(name -> !name.isEmpty())
                .toList();
        Store store = Store.open(root, options.store());
        return new OpenedSource(treeOf(store, root, options), store.locate(""), member);
    }

    private static SourceTree treeOf(Store store, String root, ZarrOptions options) {
        // Such a store names its snapshot, but without the secrets of its location.
        String shown = store.locate("");
        String pinned = root.substring(0, root.indexOf(Keys.ICECHUNK)) + shown.substring(shown.indexOf(Keys.ICECHUNK));
        return SourceTree.of(store, "Icechunk", pinned, options);
    }

    OpenedSource open() {
        // A file system refuses only what exists.
        if (noZarr instanceof PermissionDeniedException && !levels.getFirst().isRemote()) {
            throw noZarr;
        }
        for (int from = 0, to; from < levels.size(); from = to) {
            // A name with an extension is most likely the file, so nothing above it is asked for with it.
            to = from + 1;
            while (to < levels.size() && !levels.get(to - 1).hasExtension()) {
                to++;
            }
            List<Supplier<@Nullable Found>> probes = new ArrayList<>();
            List<SourcePath> round = levels.subList(from, to);
            round.forEach(level -> probes.add(() -> head(level)));
            if (from == 0 && round.getLast().mayBeRemoteRepository()) {
                round.forEach(level -> probes.add(() -> repository(level)));
            }
            Found found = Probes.first(probes, round.getFirst().isRemote(), Supplier::get, Found::discard);
            if (found instanceof Head file) {
                return openFile(file.level, file.bytes);
            } else if (found instanceof Repository(SourcePath level, SourceTree tree)) {
                return new OpenedSource(tree, level.location(), level.member());
            }
        }
        List<SourceProvider> providers = providers();
        for (SourcePath level : levels) {
            OpenedSource opened = openFolder(level, providers);
            if (opened != null) {
                return opened;
            }
        }
        throw notFound();
    }

    private sealed interface Found {
        default void discard() {}
    }

    private record Head(SourcePath level, byte[] bytes) implements Found {}

    private record Repository(SourcePath level, SourceTree tree) implements Found {
        @Override
        public void discard() {
            tree.close();
        }
    }

    /// Only a short cut: a repository that fails here is met again in the second step, which reports it.
    private @Nullable Repository repository(SourcePath level) {
        String root = level.location() + Keys.ICECHUNK;
        try {
            return new Repository(level, treeOf(Store.open(root, options.store()), root, options));
        } catch (ZarrException _) {
            return null;
        }
    }

    private @Nullable Head head(SourcePath level) {
        byte[] head = level.head(options.store());
        // A web server shows a folder as a page.
        return head == null || (level.mayBeRemoteFolder() && Signatures.isHtml(head)) ? null : new Head(level, head);
    }

    /// A join opens thousands of files. But another loader's providers are not kept, as that would keep the loader.
    private static List<SourceProvider> providers() {
        if (!Objects.equals(Thread.currentThread().getContextClassLoader(), SourceProvider.class.getClassLoader())) {
            return loadProviders();
        }
        List<SourceProvider> known = ownProviders;
        if (known == null) {
            known = loadProviders();
            ownProviders = known;
        }
        return known;
    }

    private static List<SourceProvider> loadProviders() {
        List<SourceProvider> providers = new ArrayList<>(Providers.all(SourceProvider.class, "format"));
        providers.sort(Comparator.comparingInt(SourceProvider::priority).reversed());
        return providers;
    }

    private @Nullable SourceTree ask(List<SourceProvider> providers, SourcePath level, boolean atOnce) {
        return Probes.first(providers, atOnce, provider -> ask(provider, level), SourceTree::close);
    }

    /// A provider that fails to make a path of a pattern leaves it to the next.
    private @Nullable SourceTree ask(SourceProvider provider, SourcePath level) {
        try {
            return provider.open(level.location(), options);
        } catch (InvalidPathException | StoreException e) {
            if (level.isIllegal()
                    && (e instanceof InvalidPathException || e.getCause() instanceof InvalidPathException)) {
                return null;
            }
            throw e;
        }
    }

    private OpenedSource openFile(SourcePath file, byte[] head) {
        SourceTree tree;
        if (Signatures.isNpy(head)) {
            tree = NpyTree.open(file.location(), options.store());
        } else if (Signatures.isReferences(head)) {
            Store store = JsonReferences.open(Objects.requireNonNull(file.file()), options.store());
            tree = SourceTree.of(store, "kerchunk JSON", null, options);
        } else {
            tree = ask(providers(), file, false);
        }
        if (tree != null) {
            return new OpenedSource(tree, file.location(), file.member());
        }
        String known = Signatures.ofFile(head, UrlSecrets.hide(file.location()));
        if (known == null && NpyTree.isNamed(file.location()) && file.member().isEmpty()) {
            throw noZarr;
        }
        throw failure(known != null ? known : "this is a file of no known format, and no Zarr array or group", file);
    }

    private @Nullable OpenedSource openFolder(SourcePath folder, List<SourceProvider> providers) {
        // Any folder above a mistyped name may happen to hold files that a provider takes for its own.
        boolean meant = folder.member().isEmpty() || folder.hasExtension();
        SourceTree tree = null;
        try {
            tree = ask(providers, folder, folder.isRemote());
            if (tree != null
                    && !meant
                    && tree.root().zarr() == null
                    && !hasChild(tree.root(), folder.member().getFirst())) {
                tree.close();
                return null;
            }
        } catch (ZarrException e) {
            if (tree != null) {
                tree.close();
            }
            // So may the folder itself, whose owner may well have meant it for a Zarr.
            if (e instanceof InvalidMetadataException && folder.member().isEmpty() && folder.isFolder()) {
                throw failure(noZarr.problem() + "; as for other formats, " + e.getMessage(), folder);
            }
            if (meant || (!isOutage(e) && Signatures.ofFolder(folder, options.store()) != null)) {
                throw e;
            }
            noZarr.addSuppressed(e);
            return null;
        }
        return tree == null ? null : new OpenedSource(tree, folder.location(), folder.member());
    }

    private static boolean hasChild(SourceNode node, String name) {
        return node instanceof SourceNode.Group group && group.children().containsKey(name);
    }

    private ZarrException notFound() {
        if (!(noZarr instanceof NodeNotFoundException)) {
            return noZarr;
        }
        for (SourcePath level : levels) {
            try {
                String known = Signatures.ofFolder(level, options.store());
                if (known != null) {
                    return failure(known, level);
                }
                String members = level.member().isEmpty() ? null : membersOfZarr(level);
                if (members != null) {
                    return failure(noZarr.problem() + "; " + members, levels.getFirst());
                }
            } catch (ZarrException e) {
                noZarr.addSuppressed(e);
                break;
            }
        }
        return noZarr;
    }

    private @Nullable String membersOfZarr(SourcePath level) {
        try (ZarrNode node = Zarr.open(level.location(), options)) {
            return SourceNode.of(node) instanceof SourceNode.Group group
                    ? "the group " + node.location() + " has " + SourceMembers.names(group)
                    : node.location() + " is an array";
        } catch (NodeNotFoundException _) {
            return null;
        }
    }

    private static ZarrException failure(String problem, SourcePath place) {
        return new NodeNotFoundException(problem).at(UrlSecrets.hide(place.location()));
    }
}
