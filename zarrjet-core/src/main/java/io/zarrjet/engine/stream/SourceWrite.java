package io.zarrjet.engine.stream;

import io.zarrjet.codec.chunk.ItemScratch;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.write.ArrayWrite;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Writes a lazy source, pulling each element once.
///
/// The source is pulled in batches of blocks. While one batch is pulled, a second thread hands the one before to an
/// [ChunkAssembler], which encodes in parallel.
public final class SourceWrite {
    private static final long BATCH_BYTES_A_CORE = 8L << 20;
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int MAX_BATCH_BLOCKS = 4096;

    private final StoredArray array;
    private final Resolved selection;
    private final ArraySource source;
    private final Work work;
    private final DataType type;
    private final long batchBytes;
    private final List<Region> blocks = new ArrayList<>();
    private long blockBytes;
    private @Nullable FutureTask<Boolean> encoding;

    public SourceWrite(StoredArray array, Resolved selection, ArraySource source, Work work) {
        this.array = array;
        this.selection = selection;
        this.source = source;
        this.work = work;
        type = array.metadata().type();
        batchBytes = maxBlockBytes(work) * CORES;
    }

    /// The largest blocks of which a batch has one for each core.
    public static long maxBlockBytes(Work work) {
        return Math.min(work.settings().budget() / 8 / CORES, BATCH_BYTES_A_CORE);
    }

    /// @param growingAxis the axis of an append, or -1
    public void run(int growingAxis) {
        PullOrder plan = new PullOrder(array, selection, source, batchBytes / type.itemSize(), work);
        try (ChunkAssembler assembler = plan.isBox() ? assembler(growingAxis) : null) {
            try {
                plan.forEach(block -> {
                    blocks.add(block);
                    blockBytes += Shapes.byteSize(block.shape(), type.itemSize());
                    // Large blocks still keep every core busy, as far as the budget allows.
                    boolean enough = blocks.size() >= CORES
                            || blockBytes / blocks.size() + blockBytes
                                    > work.settings().budget() / 3;
                    if ((blockBytes >= batchBytes && enough) || blocks.size() == MAX_BATCH_BLOCKS) {
                        pull(plan, assembler, false);
                    }
                });
                pull(plan, assembler, true);
            } catch (RuntimeException | Error e) {
                work.control().cancel();
                try {
                    awaitEncoding();
                } catch (RuntimeException | Error later) {
                    // Mostly the cancellation above; the first failure is the one to report.
                }
                throw e;
            }
            if (assembler != null) {
                assembler.finish();
            }
        }
    }

    private ChunkAssembler assembler(int growingAxis) {
        return growingAxis < 0
                ? ChunkAssembler.over(array, selection.bounds(), work)
                : ChunkAssembler.amidGrowth(array, selection.bounds(), growingAxis, work);
    }

    private void pull(PullOrder plan, @Nullable ChunkAssembler assembler, boolean last) {
        List<Region> batch = List.copyOf(blocks);
        Work.Reservation reservation = work.pulling(blockBytes);
        ItemScratch scratch;
        try {
            scratch = new ItemScratch(type, blockBytes, work);
        } catch (OutOfMemoryError e) {
            release(reservation);
            throw e;
        }
        Work.Held held = () -> {
            scratch.close();
            release(reservation);
        };
        long each = blockBytes / Math.max(1, batch.size());
        blocks.clear();
        blockBytes = 0;
        View[] values = new View[batch.size()];
        try {
            for (long i = 0, at = 0; i < values.length; at += values[(int) i++].byteSize()) {
                values[(int) i] = scratch.view(at, batch.get((int) i).shape());
            }
            LongConsumer job = i -> values[(int) i] = plan.pull(batch.get((int) i), values[(int) i]);
            if (source.concurrency() > 0 && !source.isSequential()) {
                // Waiting for a network is no sign of being stalled.
                handOver(reservation);
                work.forEachWaiting(values.length, source.concurrency(), job);
            } else {
                work.forEach(values.length, source.isSequential() ? Long.MAX_VALUE : each, job);
            }
            handOver(reservation);
            awaitEncoding();
        } catch (RuntimeException | Error e) {
            held.close();
            throw e;
        }
        FutureTask<Boolean> task = new FutureTask<>(() -> encode(batch, values, held, assembler), true);
        encoding = task;
        if (last) {
            task.run();
            awaitEncoding();
        } else {
            try {
                Thread.ofPlatform().name("zarrjet-encoder").daemon().start(task);
            } catch (OutOfMemoryError noMoreThreads) {
                task.run();
            }
        }
    }

    private static void handOver(Work.@Nullable Reservation reservation) {
        if (reservation != null) {
            reservation.handOver();
        }
    }

    private static void release(Work.@Nullable Reservation reservation) {
        if (reservation != null) {
            reservation.close();
        }
    }

    private void encode(List<Region> batch, View[] values, Work.Held held, @Nullable ChunkAssembler assembler) {
        try (held) {
            List<Box> boxes = new ArrayList<>();
            for (int i = 0; i < values.length; i++) {
                Piece piece = selection.part(batch.get(i)).bind(values[i]);
                if (assembler == null) {
                    new ArrayWrite(array, work).run(piece);
                } else {
                    boxes.add((Box) piece);
                }
            }
            if (assembler != null) {
                assembler.accept(boxes);
                work.control().advance(boxes.stream().mapToLong(Box::size).sum());
            }
        }
    }

    /// Waits also when interrupted, because no task may outlive the call.
    private void awaitEncoding() {
        FutureTask<Boolean> task = encoding;
        encoding = null;
        boolean interrupted = false;
        try {
            while (task != null) {
                try {
                    task.get();
                    return;
                } catch (InterruptedException e) {
                    interrupted = true;
                    work.control().cancel();
                } catch (ExecutionException e) {
                    if (e.getCause() instanceof Error error) {
                        throw error;
                    }
                    throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
