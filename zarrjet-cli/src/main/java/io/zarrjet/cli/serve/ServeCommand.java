package io.zarrjet.cli.serve;

import io.zarrjet.ChunkCache;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.output.ArrayPrinter;
import io.zarrjet.cli.output.CoordinateColumns;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.dataset.Variable;
import io.zarrjet.serve.PageSettings;
import io.zarrjet.serve.SourceServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CountDownLatch;

/// `zarrjet serve`.
public final class ServeCommand implements Command {
    /// Of decoded chunks. Neighbouring tiles and planes lie in the same ones.
    private static final long CACHE_BYTES = 256 << 20;

    private static final Option<Long> PORT =
            Option.of("--port", "N", "The port. The default is 8000; 0 takes any free one.", NumberParsers::integer);
    private static final Option<String> HOST = Option.text(
            "--host", "ADDRESS", "Listen here in place of 127.0.0.1. All who can reach it can read the data.");
    private static final Option<String> CORS = Option.text(
            "--cors", "ORIGIN", "Let the pages of this site, such as a viewer, read the data. It may be repeated.");

    @Override
    public Syntax syntax() {
        return new Syntax("Show a dataset in the browser, and serve it as a read-only Zarr.")
                .paragraph("It prints two addresses, the page's and the Zarr's, and runs until Ctrl-C.")
                .operand("PATH", "A group or an array, in any format.")
                .options(PORT, HOST, CORS)
                .reads()
                .example("zarrjet serve scan.zarr --port 0");
    }

    @Override
    public int run(Invocation call) throws IOException {
        String host = call.get(HOST, "127.0.0.1");
        int port = Math.clamp(call.get(PORT, 8000L), Integer.MIN_VALUE, Integer.MAX_VALUE);
        long cacheBytes = Math.min(CACHE_BYTES, Runtime.getRuntime().maxMemory() / 4);
        ZarrOptions options = call.options().withCache(ChunkCache.ofBytes(cacheBytes));
        PageSettings page = new PageSettings(call.operand(0), options, ServeCommand::writeCsv);
        try (OpenedSource source = Sources.open(call.operand(0), options);
                SourceServer server = new SourceServer(source, page, host, port, call.all(CORS), call::warn)) {
            call.warn(source.warnings());
            if (!server.isLoopback()) {
                call.warn("listening on " + host + " with no password: all who can reach this machine can read "
                        + source.location());
            }
            call.terminal().print(server.pageAddress() + "\n" + server.dataAddress() + "\n");
            awaitInterrupt();
        }
        return ExitStatus.OK;
    }

    static void writeCsv(Variable series, OutputStream out) {
        try {
            new ArrayPrinter(series, (_, _) -> {}).csv(new CoordinateColumns(series), series.name(), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Ctrl-C is how this command ends, and no failure.
    private static void awaitInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException _) {
            // The flag stays clear, so that closing can wait for requests.
        }
    }
}
