package io.zarrjet.cli.command;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.syntax.Arguments;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.io.Counters;
import io.zarrjet.store.StoreOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One run of a command: its arguments, where it prints, and the library options that the common flags ask for.
public final class Invocation {
    private final Arguments arguments;
    private final Terminal terminal;
    private final Counters counters;
    private final Set<String> warned = new HashSet<>();
    private long foreignReads;
    private long foreignBytes;

    public Invocation(Arguments arguments, Terminal terminal, Counters counters) {
        this.counters = counters;
        this.arguments = arguments;
        this.terminal = terminal;
    }

    public String operand(int position) {
        return arguments.operands().get(position);
    }

    public List<String> operands() {
        return arguments.operands();
    }

    public boolean has(Option<?> option) {
        return arguments.has(option);
    }

    /// The last value given, or null.
    public <T> @Nullable T get(Option<T> option) {
        return has(option) ? require(option) : null;
    }

    public <T> T get(Option<T> option, T otherwise) {
        return has(option) ? require(option) : otherwise;
    }

    public <T> T require(Option<T> option) {
        return arguments.require(option);
    }

    /// The values of an option that may be repeated.
    public <T> List<T> all(Option<T> option) {
        return arguments.all(option);
    }

    public Arguments arguments() {
        return arguments;
    }

    public Terminal terminal() {
        return terminal;
    }

    /// See [Terminal#println].
    public void println(String line) {
        terminal.println(line);
    }

    /// Prints a sentence on standard error. The status stays 0.
    public void warn(String warning) {
        terminal.printError("zarrjet: warning: " + warning);
    }

    /// Prints those that no earlier list had. A source may learn of more while it is read, so ask it again at the end.
    public void warn(List<String> warnings) {
        for (String warning : warnings) {
            if (warned.add(warning)) {
                warn(warning);
            }
        }
    }

    /// What `--stats` prints.
    public Counters counters() {
        return counters;
    }

    /// Adds reads that did not go through [#counters], such as those of an HDF5 file, to what `--stats` prints.
    public void countForeignReads(long reads, long bytes) {
        foreignReads += reads;
        foreignBytes += bytes;
    }

    public long storeReads() {
        return counters.storeReads() + foreignReads;
    }

    public long bytesRead() {
        return counters.bytesRead() + foreignBytes;
    }

    /// Read-only options with the common flags applied, which add to [#counters].
    public ZarrOptions options() {
        StoreOptions store = SharedOptions.withAccess(StoreOptions.defaults(), arguments);
        ZarrOptions options = ZarrOptions.readOnly()
                .withStore(SharedOptions.withWriting(store, arguments))
                .withCounters(counters)
                .withFailOnMissingChunks(has(SharedOptions.FAIL_ON_MISSING))
                .withAppendToShards(has(SharedOptions.APPEND));
        return has(SharedOptions.MAX_MEMORY) ? options.withMemoryBudget(require(SharedOptions.MAX_MEMORY)) : options;
    }

    public ZarrOptions writeOptions() {
        return options().withWritable(true);
    }
}
