package io.zarrjet.cli.terminal;

import io.zarrjet.ProgressListener;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/// A bar with the rate and the time left, on standard error if that is a terminal. It appears only once the work
/// has taken a moment, and closing removes it. Close it before printing anything else.
public final class ProgressDisplay implements ProgressListener, AutoCloseable {
    private static final long DELAY_NANOS = 300_000_000;
    private static final int WIDTH = 79;
    private static final String BLANK = "\r" + " ".repeat(WIDTH) + "\r";

    private final Terminal terminal;
    private final String task;
    private final long unitBytes;
    private final long start = System.nanoTime();
    private boolean silent;
    private @Nullable ProgressBar bar;

    /// @param task a word, such as `Copying`
    /// @param unitBytes the bytes in one unit that the listener is told of, or 0 to show the units as they are
    public ProgressDisplay(Terminal terminal, String task, long unitBytes) {
        this.terminal = terminal;
        this.task = task;
        this.unitBytes = unitBytes;
    }

    @Override
    public synchronized void progressed(long done, long total) {
        long scale = Math.max(1, unitBytes);
        if (bar == null && !silent && System.nanoTime() - start > DELAY_NANOS) {
            silent = !terminal.errorIsTerminal();
            bar = silent ? null : BarLine.show(this, done * scale, total * scale);
        }
        if (bar != null) {
            bar.maxHint(total * scale).stepTo(done * scale);
        }
    }

    /// Prints a line on standard output, clear of the bar.
    public synchronized void println(String line) {
        if (bar != null) {
            terminal.printRawError(BLANK);
        }
        terminal.println(line);
    }

    @Override
    public synchronized void close() {
        silent = true;
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }

    /// Draws over one line. It stands in for the library's own consumer, which would load a terminal driver.
    private static final class BarLine implements ProgressBarConsumer {
        private final Terminal terminal;
        private boolean closed;

        private BarLine(Terminal terminal) {
            this.terminal = terminal;
        }

        static ProgressBar show(ProgressDisplay progress, long done, long total) {
            ProgressBarBuilder builder = new ProgressBarBuilder()
                    .setTaskName(Terminal.printable(progress.task))
                    .setInitialMax(total)
                    .startsFrom(done, Duration.ZERO)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .setConsumer(new BarLine(progress.terminal))
                    .showSpeed();
            return (progress.unitBytes > 0 ? builder.setUnit(" MiB", 1 << 20) : builder).build();
        }

        @Override
        public int getMaxRenderedLength() {
            return WIDTH;
        }

        @Override
        public synchronized void accept(String rendered) {
            if (!closed) {
                terminal.printRawError("\r" + rendered);
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
            terminal.printRawError(BLANK);
        }
    }
}
