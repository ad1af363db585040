package io.zarrjet.cli.output;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Option;
import java.util.List;

/// Chooses the format of a command's output, by `--format` or by the name after `-o`.
public final class OutputFormat {
    /// A file with one of these extensions is never given another format, unless `--format` says so.
    private static final List<String> KNOWN = List.of(
            "json", "csv", "npy", "npz", "raw", "zarr", "zip", "nc", "nc4", "h5", "hdf5", "tif", "tiff", "png", "svg",
            "jpg", "parquet", "xlsx");

    private OutputFormat() {}

    /// `--format`, with the formats that a command writes.
    public static Option<String> option(String... formats) {
        return Option.choice("--format", "The default follows the extension after -o, and is otherwise text.", formats);
    }

    /// The format that the [#option] names, or else the extension. A name that tells nothing gets text.
    public static String chosen(Invocation call, Option<String> option) {
        String extension = OutputFile.extension(call);
        if (call.has(option)) {
            return call.require(option);
        } else if (option.choices.contains(extension)) {
            return extension;
        } else if (KNOWN.contains(extension)) {
            throw new IllegalArgumentException("the output cannot be a ." + extension + " file; the formats are "
                    + String.join(", ", option.choices));
        }
        return "text";
    }

    /// For a command without `--format`: the format that the extension names, and without one the first.
    public static String byExtension(Invocation call, String... formats) {
        String extension = OutputFile.extension(call);
        if (!extension.isEmpty() && !List.of(formats).contains(extension)) {
            throw new IllegalArgumentException("the output's name must end in ." + String.join(" or .", formats));
        }
        return extension.isEmpty() ? formats[0] : extension;
    }
}
