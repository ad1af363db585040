package io.zarrjet.store.file;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The last step of a commit, which is the same for all values in a folder.
///
/// It is no record, since the first comparison of records takes milliseconds to link.
final class FolderSync implements Runnable {
    private final Path file;

    /// The file's path up to its name, which is quicker to get than its parent.
    private final String place;

    FolderSync(Path file) {
        this.file = file;
        String path = file.toString();
        place = path.substring(0, path.lastIndexOf(file.getFileSystem().getSeparator()) + 1);
    }

    @Override
    public void run() {
        Path folder = Disk.folderOf(file);
        try {
            Folders.sync(folder);
        } catch (IOException e) {
            throw Failures.of("write", folder, e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FolderSync sync
                && place.equals(sync.place)
                && file.getFileSystem().equals(sync.file.getFileSystem());
    }

    @Override
    public int hashCode() {
        return place.hashCode();
    }
}
