package io.zarrjet.tiff;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.reference.ReferencedFile;
import io.zarrjet.reference.ReferencedFiles;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.tiff.dialect.Contents;
import io.zarrjet.tiff.dialect.OmeTiff;
import io.zarrjet.tiff.structure.TiffFile;
import io.zarrjet.tiff.structure.TiffLosses;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Recognises a TIFF file by its signature, and an OME-TIFF's companion, a folder or a pattern by their names.
public final class TiffProvider implements SourceProvider {
    /// For [java.util.ServiceLoader].
    public TiffProvider() {}

    /// The folder of any other format may hold a few pictures too.
    @Override
    public int priority() {
        return -2;
    }

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        return open(location, ZarrOptions.readOnly().withStore(options));
    }

    @Override
    public @Nullable SourceTree open(String location, ZarrOptions options) {
        try {
            return ReferencedFiles.attempt(options, files -> find(files, location));
        } catch (ZarrException e) {
            throw e.at(UrlSecrets.hide(location));
        }
    }

    private static @Nullable SourceTree find(ReferencedFiles files, String location) {
        FileLocation named = FileLocation.of(location);
        TiffLosses losses = new TiffLosses();
        TiffFolder folder = new TiffFolder(files, named == null ? location : named.folder(), losses);
        // On Windows a pattern cannot even be looked up as a name.
        Contents contents =
                named != null && FileLocation.isIllegalPath(location) ? folder.matching(named.name()) : null;
        if (contents != null) {
            return new TiffTree(contents.open(UrlSecrets.hide(location)), contents, folder, null);
        }
        ReferencedFile file = files.find(location);
        if (file != null && TiffFile.isTiff(file)) {
            contents = Contents.of(new TiffFile(file, losses));
        } else if (file != null
                && named != null
                && named.name().toLowerCase(Locale.ROOT).matches(".*\\.ome(\\.xml)?")) {
            contents = OmeTiff.ofCompanion(file, losses);
        } else if (file == null || location.toLowerCase(Locale.ROOT).endsWith(".zip")) {
            TiffFolder itself = new TiffFolder(files, location, losses);
            contents = itself.all();
            if (contents != null) {
                return new TiffTree(contents.open(UrlSecrets.hide(location)), contents, itself, null);
            }
            contents = named == null ? null : folder.matching(named.name());
        }
        return contents == null ? null : new TiffTree(contents.open(UrlSecrets.hide(location)), contents, folder, file);
    }

    /// @param file the one that was named, if any was
    private record TiffTree(
            SourceNode root,
            Contents contents,
            TiffFolder folder,
            @Nullable ReferencedFile file) implements SourceTree {
        @Override
        public String formatName() {
            return contents.format();
        }

        @Override
        public @Nullable String version() {
            String own = file != null && file.traits().isRemote()
                    ? file.location() + " " + file.size() + " " + file.version()
                    : null;
            return contents.files().isEmpty() ? own : own + " " + folder.versionOf(contents.files());
        }

        @Override
        public List<String> warnings() {
            return folder.losses().warnings();
        }

        @Override
        public List<String> omissions() {
            return folder.losses().omissions();
        }

        @Override
        public void close() {
            folder.files().close();
        }
    }
}
