package io.zarrjet.copy;

import io.zarrjet.format.change.ReadOnlyFolders;
import io.zarrjet.reference.json.JsonReferences;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.buffer.StoreReads;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Says what a file or folder is that no provider opens, and what to do about it.
final class Signatures {
    private static final int HEAD_BYTES = 4096;
    private static final String UNREAD = ", which no installed module reads";
    private static final String UNPACK = "; unpack it first";
    private static final String HDF5 = "\\x89HDF\\r\\n\\x1a\\n";
    private static final String ICECHUNK = "ICE\u00f0\u009f\u00a7\u008aCHUNK";
    private static final Pattern HTML = Pattern.compile(
            "(?is)(\\xef\\xbb\\xbf)?\\s*(<\\?xml[^>]*>\\s*)?(<!--.*?-->\\s*)?<(!doctype html|html|head)");

    /// @param start matches the first bytes, each read as one character
    private record Signature(Pattern start, String what) {
        Signature(String start, String what) {
            this(Pattern.compile(start, Pattern.DOTALL), what);
        }
    }

    private static final List<Signature> FILES = List.of(
            new Signature("(.{512}|.{1024}|.{2048})?" + HDF5, "HDF5 or netCDF-4" + needs("hdf5")),
            new Signature("ADIOS-BP", "a part of an ADIOS2 folder; name the folder"),
            new Signature("CDF[\\x01\\x02\\x05]", "netCDF-3, or classic netCDF" + needs("hdf5")),
            new Signature("\\x0e\\x03\\x13\\x01", "HDF4" + UNREAD + "; \"h4toh5\" converts it"),
            // A bulletin's heading may come first.
            new Signature(".{0,128}?GRIB...[\\x01\\x02]", "GRIB" + UNREAD),
            new Signature(".{0,128}?BUFR...[\\x02-\\x04]", "BUFR" + UNREAD),
            new Signature("II[*+]\\x00|MM\\x00[*+]", "TIFF" + needs("tiff")),
            new Signature(ICECHUNK, "a part of an Icechunk repository; name its folder"),
            new Signature("SIMPLE  =", "FITS" + UNREAD),
            new Signature(".{344}n[+i]1\\x00|.{4}n[+i]2\\x00", "NIfTI" + UNREAD),
            new Signature(".{128}DICM", "DICOM" + UNREAD),
            new Signature(".{208}MAP ", "MRC" + UNREAD),
            new Signature("NRRD000", "NRRD" + UNREAD),
            new Signature("ZISRAWFILE", "Zeiss CZI" + UNREAD),
            new Signature("PAR1", "Parquet" + UNREAD),
            new Signature("ARROW1", "Arrow" + UNREAD),
            new Signature("MATLAB 5", "MATLAB 5" + UNREAD),
            new Signature("\\x89PNG", "PNG" + UNREAD),
            new Signature("\\xff\\xd8\\xff", "JPEG" + UNREAD),
            new Signature(
                    "PK\\x03\\x04.{26}[^\\x00/]{1,200}?\\.npy",
                    "a NumPy .npz archive; name it .zip, and open" + " a .npy file inside it, as in data.zip/x.npy"),
            new Signature("PK(\\x03\\x04|\\x05\\x06)", "a zip file, which opens only if its name ends in .zip"),
            new Signature("\\x1f\\x8b", "gzip" + UNPACK),
            new Signature("BZh[1-9]", "bzip2" + UNPACK),
            new Signature("\\xfd7zXZ", "xz" + UNPACK),
            new Signature("\\x28\\xb5\\x2f\\xfd", "zstd" + UNPACK),
            new Signature(".{257}ustar", "a tar archive" + UNPACK),
            new Signature("version https://git-lfs", "a Git LFS pointer, not the data; run \"git lfs pull\""),
            new Signature(HTML, "an HTML page, not data; it may be a login, an error or a page about the file"),
            new Signature("\\s*\\{.*\"openPMD\"\\s*:", "openPMD in JSON" + needs("openpmd") + " and a local file"),
            new Signature("\\z", "an empty file"));

    /// A file that only such a folder holds, and text among its first bytes.
    private record FolderSignature(String key, String text, String what) {}

    private static final List<FolderSignature> FOLDERS = List.of(
            new FolderSignature("refs/branch.main/ref.json", "", "an Icechunk repository" + needs("icechunk")),
            new FolderSignature("repo", ICECHUNK, "an Icechunk repository" + needs("icechunk")),
            new FolderSignature("md.idx", "", "ADIOS2" + needs("openpmd") + " and a local folder"));

    private Signatures() {}

    private static String needs(String module) {
        return ", which needs the module io.zarrjet:zarrjet-" + module;
    }

    private static String text(byte[] head) {
        return new String(head, StandardCharsets.ISO_8859_1);
    }

    static boolean isNpy(byte[] head) {
        return text(head).startsWith("\u0093NUMPY");
    }

    static boolean isReferences(byte[] head) {
        String text = text(head);
        return text.contains("{") && JsonReferences.isStart(text);
    }

    static boolean isHtml(byte[] head) {
        return HTML.matcher(text(head)).lookingAt();
    }

    /// A sentence about a file, or null if neither its first bytes nor its name tell anything.
    static @Nullable String ofFile(byte[] head, String name) {
        String text = text(head);
        for (Signature signature : FILES) {
            if (signature.start.matcher(text).lookingAt()) {
                return "this is " + signature.what;
            }
        }
        if (name.toLowerCase(Locale.ROOT).matches(".*\\.tiff?")) {
            return "this is no TIFF file: it lacks the signature";
        }
        return name.toLowerCase(Locale.ROOT).matches(".*\\.(h5|hdf5|nc|nc4)")
                ? "this is no HDF5 or netCDF file: it lacks the signature"
                : null;
    }

    /// The same for a folder.
    static @Nullable String ofFolder(SourcePath folder, StoreOptions options) {
        try (Store store = Store.open(folder.location(), options)) {
            for (FolderSignature signature : FOLDERS) {
                byte[] head = head(store, signature.key);
                if (head != null && text(head).contains(signature.text)) {
                    return "this is " + signature.what;
                }
            }
            return ReadOnlyFolders.holdsParquet(store)
                    ? "this is a set of references in Parquet" + needs("parquet")
                    : null;
        }
    }

    /// The bytes that may hold a value's signature, or null if it is absent.
    static byte @Nullable [] head(Store store, String key) {
        return StoreReads.head(store, key, HEAD_BYTES);
    }
}
