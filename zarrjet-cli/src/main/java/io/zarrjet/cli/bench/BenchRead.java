package io.zarrjet.cli.bench;

import io.zarrjet.BlockWalk;
import io.zarrjet.Chunks;
import io.zarrjet.ZarrArray;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.Arrays;

/// `zarrjet bench read`: the read benchmark of the zarr_benchmarks suite.
public final class BenchRead implements Command {
    private static final Option<Boolean> READ_ALL = Option.flag("--read-all", "Read the array in one call.");
    private static final Option<Integer> CONCURRENT = Option.of(
            "--concurrent-chunks", "N", "Make N calls at a time. The default is as many as fit.", NumberParsers::count);
    private static final Option<Boolean> INNER =
            Option.flag("--inner-chunks", "Read each inner chunk by one call, instead of each shard.");
    /// What the destinations may take together when the user names no number of calls.
    private static final long DESTINATION_BUDGET = 192L << 20;

    private static final int MAX_CALLS = 4096;

    @Override
    public Syntax syntax() {
        return new Syntax("Time reading an array, whole or chunk by chunk.")
                .operand("PATH", "An array, in any format.")
                .options(READ_ALL, CONCURRENT, INNER)
                .reads()
                .example("zarrjet bench read scan.zarr --concurrent_chunks 4");
    }

    @Override
    public int run(Invocation call) {
        try (OpenedSource source = Sources.open(call.operand(0), call.options())) {
            ArraySource values = source.array();
            call.println("Domain shape " + Arrays.toString(values.shape()));
            if (values instanceof ZarrArray array) {
                call.println("Chunk shape " + Arrays.toString(cellShape(call, array)));
                Chunks cells = cells(call, array);
                call.println("Number of chunks " + Arrays.toString(cells.gridShape()) + " = " + cells.count());
            }
            long start = System.nanoTime();
            if (call.has(READ_ALL)) {
                try (NdArray _ = NdArray.read(values)) {
                    printTime(call, start);
                }
                return ExitStatus.OK;
            } else if (values instanceof ZarrArray array) {
                readCells(call, array);
            } else if (call.has(CONCURRENT)) {
                throw new IllegalArgumentException(CONCURRENT.name + " needs a Zarr, and this is " + source.format());
            } else {
                BlockWalk.of(values).forEach(_ -> {});
            }
            printTime(call, start);
        }
        return ExitStatus.OK;
    }

    private static void printTime(Invocation call, long start) {
        call.println("Decoded in " + QuantityText.millis(System.nanoTime() - start));
    }

    private static Chunks cells(Invocation call, ZarrArray array) {
        return call.has(INNER) ? array.chunks() : array.shards();
    }

    private static long[] cellShape(Invocation call, ZarrArray array) {
        return call.has(INNER) ? array.chunkShape() : array.shardShape();
    }

    private static void readCells(Invocation call, ZarrArray array) {
        long size = Region.ofShape(cellShape(call, array))
                .intersect(Region.ofShape(array.shape()))
                .size();
        long bytes = Math.max(1, Math.multiplyExact(size, array.dataType().itemSize()));
        int fitting =
                Math.clamp(DESTINATION_BUDGET / bytes, 1, array.store().traits().concurrency());
        int calls = call.get(CONCURRENT, fitting);
        if (calls > MAX_CALLS) {
            throw new IllegalArgumentException(CONCURRENT.name + " is at most " + MAX_CALLS);
        }
        Chunks cells = cells(call, array);
        new ChunkReaders(array, cells, bytes).readAll(Math.clamp(cells.count(), 1, calls));
    }
}
