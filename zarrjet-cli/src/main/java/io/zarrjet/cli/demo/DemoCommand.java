package io.zarrjet.cli.demo;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.cli.terminal.ShellText;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.io.Counters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// `zarrjet demo`. Each step is a command line, which it prints and then runs.
public final class DemoCommand implements Command {
    private static final String USUAL_FOLDER = "zarrjet-demo";
    /// Marks the folder as the demo's own, so that a second run may overwrite what the first has made.
    private static final String NOTE = "made-by-zarrjet-demo.txt";

    private final Runner runner;

    /// Runs a command line, and returns its status.
    public interface Runner {
        int run(Terminal terminal, Counters counters, String... args);
    }

    public DemoCommand(Runner runner) {
        this.runner = runner;
    }

    @Override
    public Syntax syntax() {
        return new Syntax("Show a whole job on made-up data: from netCDF files to a Zarr and a map.")
                .paragraph("It leaves about 40 MiB in the folder, to try other commands on.")
                .operand(
                        "[FOLDER]",
                        "A new or empty folder, or that of an earlier demo. The default is " + USUAL_FOLDER + ".")
                .options(SharedOptions.NO_SYNC, SharedOptions.SINGLE_WRITER)
                .example("zarrjet demo");
    }

    @Override
    public int run(Invocation call) throws IOException {
        Job job = new Job(call, claim(call));
        long start = System.nanoTime();
        if (!job.runAll()) {
            return ExitStatus.FAILED;
        }
        call.println("");
        call.println("That took " + QuantityText.decimal((System.nanoTime() - start) / 1e9) + " s. The map is "
                + job.folder.resolve("july.png") + ". Delete " + job.folder + " when you are done.");
        call.println("");
        call.println("Try next.");
        job.suggest("The year at one place", "view ~year.zarr/t2m --sel lat=48,lon=12 --figure");
        job.suggest("Its monthly means as a table", "cat ~monthly.zarr/t2m --sel lat=48,lon=12 --format csv");
        job.suggest(
                "Some days and places above 310 K",
                "find ~year.zarr/t2m --decode --where >310 --sel time=2020-07 --limit 5");
        job.suggest("All of it in the browser", "serve ~year.zarr");
        job.suggest("All commands, for your own data", "--help");
        return ExitStatus.OK;
    }

    private static Path claim(Invocation call) throws IOException {
        Path folder;
        if (!call.operands().isEmpty()) {
            if (call.operand(0).contains("://")) {
                throw new IllegalArgumentException("the demo needs a folder, not a URL");
            }
            folder = Path.of(call.operand(0));
        } else {
            folder = Files.isWritable(Path.of(".")) ? Path.of(USUAL_FOLDER) : Files.createTempDirectory(USUAL_FOLDER);
        }
        if (Files.exists(folder) && !Files.exists(folder.resolve(NOTE)) && !isEmptyFolder(folder)) {
            throw new IllegalArgumentException(folder + " is in use; name a new folder, as in: zarrjet demo tryout");
        }
        Files.createDirectories(folder.resolve("downloads"));
        Files.writeString(folder.resolve(NOTE), "The data here is made up. The folder may be deleted.\n");
        // Such a name would pass for an option, or for a list of files.
        return folder.toString().matches("(?s)[-@].*") ? Path.of(".").resolve(folder) : folder;
    }

    private static boolean isEmptyFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().isEmpty();
        }
    }

    /// In its lines, a word that starts with `~` is a path in the folder. [#ALL_MONTHS] is a pattern for the shell.
    private final class Job {
        private static final String ALL_MONTHS = "~downloads/*.nc";

        private final Invocation call;
        private final Path folder;
        private final String program = ShellText.program();
        private final List<Path> months = new ArrayList<>();

        Job(Invocation call, Path folder) {
            this.call = call;
            this.folder = folder;
        }

        boolean runAll() throws IOException {
            long bytes = 0;
            MadeUpYear year = new MadeUpYear();
            for (int month = 1; month <= 12; month++) {
                months.add(year.write(month, folder.resolve("downloads")));
                bytes += Files.size(months.getLast());
            }
            call.println("Made up a year of daily temperatures: 12 netCDF files, " + QuantityText.size((double) bytes)
                    + ", in " + folder.resolve("downloads"));
            String sync = given(SharedOptions.NO_SYNC);
            String writing = sync + given(SharedOptions.SINGLE_WRITER);
            return step(
                            "Join them into one Zarr, cut so that the series of one place is quick to read",
                            "copy " + ALL_MONTHS + " ~year.zarr --concat time --chunks time=-1,lat=16,lon=16"
                                    + replacing("year.zarr") + writing)
                    && step("See what is in it", "info ~year.zarr")
                    && step(
                            "Compare a month with its file. Equal values print nothing",
                            "diff ~downloads/2020-07.nc ~year.zarr --sel time=2020-07")
                    && step(
                            "Average each month, in kelvin rather than in the stored integers",
                            "reduce ~year.zarr/t2m --decode --op mean --every month -o ~monthly.zarr"
                                    + replacing("monthly.zarr") + writing)
                    && step("Draw July", "view ~monthly.zarr/t2m --sel time=2020-07 --figure -o ~july.png" + sync)
                    && (!call.terminal().outputIsTerminal()
                            || step("Without -o it is drawn here", "view ~monthly.zarr/t2m --sel time=2020-07"));
        }

        private String given(Option<Boolean> flag) {
            return call.has(flag) ? " " + flag.name : "";
        }

        private String replacing(String name) {
            return Files.exists(folder.resolve(name)) ? " --overwrite" : "";
        }

        private boolean step(String purpose, String line) {
            call.println("");
            call.println("# " + purpose + ".");
            call.println("$ " + typed(line));
            String[] args = Stream.of(line.split(" ", -1))
                    .flatMap(word ->
                            word.equals(ALL_MONTHS) ? months.stream().map(Path::toString) : Stream.of(resolved(word)))
                    .toArray(String[]::new);
            return runner.run(call.terminal(), call.counters(), args) == ExitStatus.OK;
        }

        void suggest(String result, String line) {
            call.println("  " + result + ":");
            call.println("    " + typed(line));
        }

        private String resolved(String word) {
            return word.startsWith("~") ? folder.resolve(word.substring(1)).toString() : word;
        }

        private String typed(String line) {
            StringBuilder text = new StringBuilder(program);
            for (String word : line.split(" ", -1)) {
                text.append(' ')
                        .append(
                                word.equals(ALL_MONTHS)
                                        ? ShellText.quoted(resolved("~downloads")) + "/*.nc"
                                        : ShellText.quoted(resolved(word)));
            }
            return text.toString();
        }
    }
}
