package io.zarrjet.kerchunk;

import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.ReferencedFile;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/// A kerchunk file of version 1 as it is written, with a line for each key. It keeps nothing.
final class JsonOutput {
    private static final Pattern URL_INTO_ZIP = Pattern.compile("(?i)\\.(zip|ozx)/");

    private final Writer out;
    private String separator = "{\"version\": 1, \"refs\": {\n";
    private @Nullable ReferencedFile lastFile;
    private String lastUrl = "";

    JsonOutput(OutputStream out) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.US_ASCII), 1 << 16);
    }

    void document(String key, Map<String, @Nullable Object> document) {
        entry(key, quoted(JsonWriter.text(document)));
    }

    void bytes(String key, byte[] value) {
        entry(key, "\"base64:" + Base64.getEncoder().encodeToString(value) + "\"");
    }

    void range(String key, Reference.InFile range) {
        if (!range.file().equals(lastFile)) {
            lastUrl = quoted(url(range.file().location()));
            lastFile = range.file();
        }
        entry(key, "[" + lastUrl + ", " + range.offset() + ", " + range.length() + "]");
    }

    /// fsspec takes a relative path from the reader's working folder, so paths are absolute.
    private static String url(String location) {
        // Not a Path, which on Windows could not hold every name of a zip file's members.
        File path = location.contains("://") ? null : new File(location).getAbsoluteFile();
        if (path == null ? URL_INTO_ZIP.matcher(location).find() : !path.isFile()) {
            throw new UnsupportedFeatureException("references cannot lead into a zip file; unpack it, or use copy")
                    .at(location);
        }
        return path == null ? location : path.toString();
    }

    /// In ASCII, as Python may read the file in any encoding.
    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        for (int at = quoted.length() - 1; at > 0; at--) {
            if (quoted.charAt(at) > '~') {
                quoted.replace(at, at + 1, "\\u%04x".formatted((int) quoted.charAt(at)));
            }
        }
        return quoted.append('"').toString();
    }

    private void entry(String key, String value) {
        try {
            out.append(separator).append(quoted(key)).append(": ").append(value);
            separator = ",\n";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void finish() throws IOException {
        out.append("\n}}\n").flush();
    }
}
