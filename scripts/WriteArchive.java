import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/// Packs a folder as a `.tar.gz` whose bytes depend only on names and contents. Usage: `WriteArchive FOLDER TIME OUT`.
///
/// GNU tar could do the same, but not the tar of macOS.
final class WriteArchive {
    private WriteArchive() {}

    public static void main(String[] args) throws IOException {
        Path top = Path.of(args[0]);
        FileTime time = FileTime.from(Instant.parse(args[1]));
        try (Stream<Path> paths = Files.walk(top);
                var out = new TarArchiveOutputStream(
                        new GZIPOutputStream(Files.newOutputStream(Path.of(args[2])), 1 << 16), "UTF-8")) {
            out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Path path : paths.sorted(Comparator.comparing(Path::toString)).toList()) {
                boolean folder = Files.isDirectory(path);
                var entry = new TarArchiveEntry(top.getParent().relativize(path) + (folder ? "/" : ""));
                entry.setMode(folder || path.equals(top.resolve("zarrjet")) ? 0755 : 0644);
                entry.setModTime(time);
                entry.setSize(folder ? 0 : Files.size(path));
                out.putArchiveEntry(entry);
                if (!folder) {
                    Files.copy(path, out);
                }
                out.closeArchiveEntry();
            }
        }
    }
}
