package io.zarrjet.cli.syntax;

import io.zarrjet.Compressor;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.store.StoreOptions;
import java.util.List;

/// The options of a copy, on one machine and on Spark.
public final class CopyFlags {
    private static final Option<String> CHUNKS = Option.text(
            "--chunks",
            "A,B,C",
            "The chunks: sizes in order, by name as in time=1000,lat=16, or auto. -1 is a whole axis.");
    private static final Option<String> SHARDS =
            Option.text("--shards", "A,B,C|none", "The shards, given as the chunks are, or none.");
    private static final Option<Compressor> COMPRESSOR =
            Option.of("--compressor", "NAME", "Such as zstd:3, blosc:lz4, gzip:5 or none.", Compressor::parse);
    private static final Option<String> FORMAT = Option.choice("--zarr-format", "The format to write.", "2", "3");
    private static final Option<Long> MAX_MEMORY =
            SharedOptions.MAX_MEMORY.describedAs("SIZE", "The limit on buffers, such as 2G. The default is 512M.");
    private static final Option<String> SPILL = Option.text(
            "--spill", "FOLDER", "Where temporary data goes. The default is the destination, if that is a folder.");
    private static final Option<Boolean> REENCODE =
            Option.flag("--reencode", "Decode and encode chunks even where their bytes could be moved.");
    public static final Option<Boolean> CONSOLIDATE =
            Option.flag("--consolidate", "Also store all metadata in the top group, so that one request opens it.");
    private static final Option<Boolean> RESUME =
            Option.flag("--resume", "Finish an unfinished copy. Give the same options as before.");
    public static final Option<Boolean> INDEX =
            Option.flag("--index", "Give each array of numbers a chunk index, which speeds up find and stats.");
    public static final Option<Boolean> OVERWRITE =
            Option.flag("--overwrite", "Delete an array, a group or an unfinished copy that is in the way.");
    public static final Option<Boolean> DRY_RUN = Option.flag("--dry-run", "Print the plan, and change nothing.");

    private CopyFlags() {}

    public static Syntax addTo(Syntax syntax) {
        return addSharedTo(SourceFlags.addTo(syntax)).options(INDEX, REENCODE).writes();
    }

    /// Adds those that a pyramid has too.
    static Syntax addSharedTo(Syntax syntax) {
        return syntax.options(SharedOptions.SEL, SharedOptions.SLICE, SharedOptions.DECODE)
                .options(CHUNKS, SHARDS, COMPRESSOR, FORMAT, CONSOLIDATE, MAX_MEMORY, SPILL)
                .options(RESUME, OVERWRITE, DRY_RUN);
    }

    /// Adds those that suit a Zarr which a command computes.
    public static Syntax addResultTo(Syntax syntax) {
        return syntax.options(CHUNKS, SHARDS, COMPRESSOR, FORMAT, OVERWRITE);
    }

    /// Whether any option of [#addResultTo] that describes a Zarr was given.
    public static boolean describeResult(Arguments arguments) {
        return arguments.has(CHUNKS) || arguments.has(SHARDS) || arguments.has(COMPRESSOR) || arguments.has(FORMAT);
    }

    /// Refuses the options that an append cannot honour, since it keeps the destination's layout.
    public static void checkForAppend(Arguments arguments) {
        for (Option<?> option :
                List.of(CHUNKS, SHARDS, COMPRESSOR, FORMAT, SharedOptions.SLICE, SPILL, REENCODE, OVERWRITE)) {
            if (arguments.has(option)) {
                throw new IllegalArgumentException(option.name + " cannot be used with --append-dim");
            }
        }
    }

    /// @param configured what holds for both stores where no option says otherwise
    public static CopyOptions options(Arguments arguments, StoreOptions configured) {
        CopyOptions options = resultOptions(arguments, configured);
        return arguments.has(SharedOptions.SLICE)
                ? options.withSlice(arguments.require(SharedOptions.SLICE).text)
                : options;
    }

    /// The same for a command that has applied `--slice` itself.
    public static CopyOptions resultOptions(Arguments arguments, StoreOptions configured) {
        // What opens the source, such as a token in a header, is not shown to the destination.
        CopyOptions options = CopyOptions.defaults()
                .withSourceStore(SharedOptions.withAccess(configured, arguments))
                .withStore(SharedOptions.withWriting(configured, arguments))
                .withReencode(arguments.has(REENCODE))
                .withConsolidate(arguments.has(CONSOLIDATE))
                .withResume(arguments.has(RESUME))
                .withIndex(arguments.has(INDEX))
                .withOverwrite(arguments.has(OVERWRITE));
        options = arguments.has(CHUNKS) ? options.withChunks(arguments.require(CHUNKS)) : options;
        options = arguments.has(SHARDS) ? options.withShards(arguments.require(SHARDS)) : options;
        options = arguments.has(COMPRESSOR) ? options.withCompressor(arguments.require(COMPRESSOR)) : options;
        options = arguments.has(FORMAT) ? options.withZarrFormat(Integer.parseInt(arguments.require(FORMAT))) : options;
        options = arguments.has(MAX_MEMORY) ? options.withMaxMemory(arguments.require(MAX_MEMORY)) : options;
        return arguments.has(SPILL) ? options.withSpill(arguments.require(SPILL)) : options;
    }
}
