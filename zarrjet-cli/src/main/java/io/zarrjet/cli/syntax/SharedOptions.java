package io.zarrjet.cli.syntax;

import io.zarrjet.store.StoreOptions;

/// The options that several commands share.
public final class SharedOptions {
    public static final Option<Boolean> STATS =
            Option.flag("--stats", "Print the counters as JSON, as the last line on standard error.");
    public static final Option<Boolean> TRUST_INDEX = Option.flag(
            "--trust-index", "Use the chunk index where the store cannot list, and so cannot show it to be current.");
    public static final Option<Boolean> NO_SYNC =
            Option.flag("--no-sync", "Do not wait for files to reach the disk. A power cut may then lose them.");
    public static final Option<Boolean> SINGLE_WRITER = Option.flag(
            "--single-writer",
            "Promise that no other process writes there, so that no lock or conditional put is needed.");
    static final Option<Boolean> ANONYMOUS = Option.flag("--anonymous", "Send no credentials to S3, GCS or Azure.");
    static final Option<String> HEADER =
            Option.text("--header", "'NAME: VALUE'", "Add a header to each request. May be repeated.");
    static final Option<String> ALLOW =
            Option.text("--allow", "PREFIX", "Let references lead beneath this folder or URL. May be repeated.");
    static final Option<Boolean> FORBIDDEN_AS_ABSENT =
            Option.flag("--forbidden-as-absent", "Take status 403 to mean that a key is absent.");
    public static final Option<Boolean> FAIL_ON_MISSING =
            Option.flag("--fail-on-missing", "Fail on an absent chunk, instead of reading the fill value.");
    public static final Option<Boolean> APPEND =
            Option.flag("--append", "Append changed inner chunks to their shard, instead of replacing it.");
    public static final Option<Boolean> JSON = Option.flag("--json", "Print JSON.");
    public static final Option<Long> MAX_MEMORY = Option.of(
            "--max-memory",
            "SIZE",
            "The limit on buffers, such as 2G. The default grows with the number of cores.",
            ByteSizes::parse);
    public static final Option<String> VARS =
            Option.text("--vars", "A,B", "Of a group, take only these variables, with their coordinates and bounds.");
    public static final Option<String> OVER =
            Option.text("--over", "AXES", "The axes to reduce, by name or number, such as time or y,x or 0.");
    public static final Option<SliceArgument> SLICE = Option.of(
            "--slice",
            "S",
            "Select by position: in NumPy's notation, such as '100, :256, ::2', or by name, such as time=0:100.",
            SliceArgument::new);
    public static final Option<String> SEL = Option.text(
            "--sel",
            "NAME=VALUE,...",
            "Select by coordinate, such as lat=48.1,time=2020-02:2020-03. --slice then applies to the result.");
    public static final Option<Boolean> DECODE =
            Option.flag("--decode", "Give physical values: missing ones become NaN, and packed ones are scaled.");

    private SharedOptions() {}

    /// Applies the options that say how to reach a store.
    public static StoreOptions withAccess(StoreOptions base, Arguments arguments) {
        StoreOptions store = arguments.has(ANONYMOUS) ? base.withAnonymous(true) : base;
        store = arguments.has(FORBIDDEN_AS_ABSENT) ? store.withForbiddenAsAbsent(true) : store;
        for (String prefix : arguments.all(ALLOW)) {
            store = store.withAllowed(prefix);
        }
        for (String header : arguments.all(HEADER)) {
            int colon = header.indexOf(':');
            if (colon < 1) {
                // The text may be a secret, so it is not shown.
                throw new IllegalArgumentException("--header needs the form 'NAME: VALUE'");
            }
            store = store.withHeader(
                    header.substring(0, colon), header.substring(colon + 1).strip());
        }
        return store;
    }

    /// Applies the options that say how to write to a store.
    public static StoreOptions withWriting(StoreOptions base, Arguments arguments) {
        StoreOptions store = arguments.has(NO_SYNC) ? base.withSync(false) : base;
        return arguments.has(SINGLE_WRITER) ? store.withSingleWriter(true) : store;
    }
}
