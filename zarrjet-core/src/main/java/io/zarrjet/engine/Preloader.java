package io.zarrjet.engine;

import io.zarrjet.io.json.JsonReader;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;

/// Does the slowest parts of a process's one-time set-up on other cores, while the caller finds and reads metadata.
/// Whoever needs a part before it is done waits for it, as for any class that is being initialised.
public final class Preloader extends Thread {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    /// Held while a library lies in the temporary folder, where an exit must not leave it.
    private static final Object UNPACKING = new Object();

    private static boolean exiting;

    private enum Task {
        PARSER,
        LIBRARIES,
        EXIT
    }

    private final Task task;

    private Preloader(Task task) {
        super(null, null, "zarrjet-preloader", 0, false);
        this.task = task;
        setDaemon(true);
    }

    /// Returns at once, and does nothing after its first call.
    public static void startOnce() {
        if (STARTED.getAndSet(true) || Runtime.getRuntime().availableProcessors() == 1) {
            return;
        }
        try {
            new Preloader(Task.PARSER).start();
            new Preloader(Task.LIBRARIES).start();
        } catch (OutOfMemoryError noMoreThreads) {
            // Each part is set up when it is first needed.
        }
    }

    @Override
    public void run() {
        if (task == Task.PARSER) {
            var _ = JsonReader.object("{\"a\":[1,0.5,\"b\"]}".getBytes(StandardCharsets.UTF_8));
        } else if (task == Task.LIBRARIES) {
            // Jackson's parser needs the class, which on Java 25 first computes 5 to the power of 65,536.
            var _ = BigDecimal.valueOf(0);
            // Otherwise the JVM would warn a program that reads only metadata.
            if (Preloader.class.getModule().isNativeAccessEnabled()) {
                loadLibraries();
            }
        } else {
            synchronized (UNPACKING) {
                exiting = true;
            }
        }
    }

    private static void loadLibraries() {
        try {
            Thread hook = new Preloader(Task.EXIT);
            Runtime.getRuntime().addShutdownHook(hook);
            synchronized (UNPACKING) {
                if (exiting) {
                    return;
                }
                var _ = Kernels.areReady();
            }
            Runtime.getRuntime().removeShutdownHook(hook);
            // The first use of each of these is slow too.
            try (Scratch block = Scratch.take(Long.BYTES)) {
                MemorySegment memory = block.segment();
                memory.set(
                        Layouts.LONG,
                        0,
                        memory.get(Layouts.LONG, 0) + memory.get(Layouts.INT, 0) + memory.get(Layouts.BYTE, 0));
            }
        } catch (IllegalStateException | OutOfMemoryError e) {
            // The process is ending. Or memory is short, which the caller reports if it needs any.
        }
    }
}
