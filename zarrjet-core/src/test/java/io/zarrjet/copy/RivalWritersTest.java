package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.KEEP;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.lease.LeaseTimes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Copies, overwrites, appends and deletes meet on one array. Each is paused at a seeded request while others run,
/// and some get a failure, a lost reply, or are killed.
///
/// Every writer has values of its own, so what the array holds shows whose work it is. Each call that reports
/// success must find its data there, or else the work of a call that began before it ended, and had the right to
/// replace it.
@ExtendWith(LeaseTimes.class)
class RivalWritersTest {
    private static final int SEEDS = Integer.getInteger("zarrjet.seeds", 1) * 120;
    private static final Duration QUIET = Duration.ofMillis(15);

    enum Kind {
        COPY,
        OVERWRITING_COPY,
        COPY_IN_STEPS,
        OVERWRITE,
        APPEND,
        DELETE
    }

    private enum Fault {
        NONE,
        FAILURE,
        LOST_REPLY,
        KILL
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"memory", "remote", "folder"})
    void wheneverACallReportsSuccessItsDataIsThere(String place) throws InterruptedException {
        TreeSet<String> outcomes = new TreeSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Store root = place.equals("folder")
                    ? Store.open(
                            folder.resolve("" + seed).toString(),
                            StoreOptions.defaults().withSync(false))
                    : Store.memory();
            StoreTraits traits = place.equals("remote") ? StoreTraits.remote(2, 0) : root.traits();
            for (Writer writer : new Meeting(root, traits, seed).run()) {
                outcomes.add(writer.kind + " " + writer.succeeded);
            }
        }
        assertThat(outcomes).as("each kind both wins and loses").hasSize(2 * Kind.values().length);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void thatHoldsWhereverACallIsPausedForAnother(Kind first) throws InterruptedException {
        for (Kind second : Kind.values()) {
            for (boolean occupied : new boolean[] {false, true}) {
                int step = 0;
                while (new Meeting(Store.memory(), StoreTraits.local(), step).runPair(first, step, second, occupied)) {
                    step++;
                }
                assertThat(step).isPositive();
            }
        }
    }

    /// The first array is the shortest, so that what is appended to it lies inside any that replaces it.
    private static int length(int writer) {
        return writer == 9 ? 2 : 4 + writer;
    }

    /// The values of a writer's copy. It leaves every other chunk absent, and which ones depends on the writer.
    private static int[] copied(int writer) {
        return IntStream.range(0, length(writer))
                .map(i -> (i / 2 + writer) % 2 == 0 ? 0 : 100 * writer + i)
                .toArray();
    }

    private static int[] appended(int writer) {
        return new int[] {-100 * writer, -100 * writer - 1, -100 * writer - 2};
    }

    private static int[] created(int writer) {
        return IntStream.generate(() -> 10_000 + writer).limit(length(writer)).toArray();
    }

    private static final class Meeting {
        final Store root;
        final StoreTraits traits;
        final int seed;
        final Random random;
        final List<Writer> writers = new ArrayList<>();
        int clock;

        Meeting(Store root, StoreTraits traits, int seed) {
            this.root = root;
            this.traits = traits;
            this.seed = seed;
            random = new Random(31L * seed * seed + seed);
        }

        List<Writer> run() throws InterruptedException {
            Zarr.createGroup(root);
            if (random.nextInt(4) > 0) {
                new Writer(this, 9, Kind.COPY).call(root);
            }
            List<Writer> paused = new ArrayList<>();
            for (int number = 1; number <= 4; number++) {
                Writer writer = new Writer(this, number, Kind.values()[random.nextInt(Kind.values().length)]);
                int steps = writer.kind == Kind.APPEND ? 16 : 70;
                writer.fault = random.nextBoolean() ? Fault.NONE : Fault.values()[1 + random.nextInt(3)];
                writer.faultAt = random.nextInt(steps);
                start(writer, random.nextInt(3) == 0 ? -1 : random.nextInt(steps), paused);
                while (!paused.isEmpty() && (number == 4 || random.nextInt(3) == 0)) {
                    paused.get(random.nextInt(paused.size())).proceed();
                    settle(paused);
                }
            }
            finish();
            return writers;
        }

        /// Returns false if the first writer ended before it got to that step.
        boolean runPair(Kind first, int step, Kind second, boolean occupied) throws InterruptedException {
            Zarr.createGroup(root);
            if (occupied) {
                new Writer(this, 9, Kind.COPY).call(root);
            }
            List<Writer> paused = new ArrayList<>();
            start(new Writer(this, 1, first), step, paused);
            start(new Writer(this, 2, second), -1, paused);
            while (!paused.isEmpty()) {
                paused.forEach(Writer::proceed);
                settle(paused);
            }
            finish();
            return writers.getFirst().steps.get() > step;
        }

        private void start(Writer writer, int pause, List<Writer> running) throws InterruptedException {
            writers.add(writer);
            writer.began = ++clock;
            writer.start(pause);
            running.add(writer);
            settle(running);
        }

        private void finish() {
            writers.forEach(this::check);
            // Whatever they left blocks nobody.
            new Writer(this, 8, Kind.OVERWRITING_COPY).call(root);
            assertThat(values()).as(this::toString).isEqualTo(copied(8));
            assertThat(Fixtures.keys(root)).as(this::toString).noneMatch(key -> key.contains("zarrjet-"));
        }

        /// Checks those that have ended. One that waits for a paused writer's lock is left to end later.
        private void settle(List<Writer> running) throws InterruptedException {
            for (Writer writer : List.copyOf(running)) {
                if (writer.awaitPauseOrEnd()) {
                    running.remove(writer);
                    writer.ended = ++clock;
                    check(writer);
                }
            }
        }

        /// No request starts while the array is read, should a writer still be running.
        synchronized int nextStep(AtomicInteger steps) {
            return steps.getAndIncrement();
        }

        private synchronized int[] values() {
            try {
                return Zarr.openGroup(root).array("a").read().toIntArray();
            } catch (NodeNotFoundException e) {
                return null;
            }
        }

        private void check(Writer writer) {
            assertThat(writer.unexpected).as(this::toString).isNull();
            if (!writer.succeeded) {
                return;
            }
            List<Writer> later = writers.stream()
                    .filter(other -> other != writer && other.ended > writer.began)
                    .toList();
            int[] values = values();
            boolean right =
                    values == null ? isGone(writer, later) : writer.isIn(values) || isReplaced(writer, later, values);
            assertThat(right)
                    .as(() -> writer.number + " succeeded, but the array is " + Arrays.toString(values) + "; " + this)
                    .isTrue();
        }

        private static boolean isGone(Writer writer, List<Writer> later) {
            return writer.kind == Kind.DELETE || later.stream().anyMatch(Writer::mayDestroy);
        }

        private static boolean isReplaced(Writer writer, List<Writer> later, int[] values) {
            return isGone(writer, later)
                    && later.stream().anyMatch(other -> other.kind != Kind.APPEND && other.isIn(values));
        }

        @Override
        public String toString() {
            return "seed " + seed + ": " + writers;
        }
    }

    private static final class Writer implements HookedStore.Hook {
        final Meeting meeting;
        final int number;
        final Kind kind;
        final AtomicInteger steps = new AtomicInteger();
        final CountDownLatch stopped = new CountDownLatch(1);
        final CountDownLatch go = new CountDownLatch(1);
        Fault fault = Fault.NONE;
        int faultAt;
        int pauseAt;
        int began;
        int ended = Integer.MAX_VALUE;
        Thread thread;
        volatile boolean succeeded;
        volatile Throwable unexpected;
        volatile String refusal = "";
        volatile long start;

        Writer(Meeting meeting, int number, Kind kind) {
            this.meeting = meeting;
            this.number = number;
            this.kind = kind;
        }

        boolean mayDestroy() {
            return kind != Kind.COPY && kind != Kind.APPEND;
        }

        boolean isIn(int[] values) {
            return switch (kind) {
                case DELETE -> false;
                case APPEND -> holds(values, (int) start, appended(number));
                case OVERWRITE -> holds(values, 0, created(number));
                default -> holds(values, 0, copied(number));
            };
        }

        private static boolean holds(int[] values, int from, int[] part) {
            return values.length >= from + part.length
                    && Arrays.equals(values, from, from + part.length, part, 0, part.length);
        }

        void start(int pause) {
            pauseAt = pause;
            thread = Thread.ofPlatform().daemon().start(() -> {
                try {
                    succeeded = call(new HookedStore(meeting.root, meeting.traits, this));
                } catch (ZarrException | IllegalStateException e) {
                    refusal = e.getMessage();
                } catch (RuntimeException | Error e) {
                    unexpected = e;
                } finally {
                    stopped.countDown();
                }
            });
        }

        @Override
        public void at(boolean done) {
            int step = meeting.nextStep(steps);
            if (step == pauseAt) {
                stopped.countDown();
                try {
                    go.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
            boolean due = step >= faultAt && fault != Fault.NONE;
            if (due && (fault == Fault.KILL || done == (fault == Fault.LOST_REPLY))) {
                faultAt = fault == Fault.KILL ? 0 : Integer.MAX_VALUE;
                throw new StoreException("injected " + fault);
            }
        }

        void proceed() {
            go.countDown();
        }

        /// Returns whether it has ended. One that is parked and makes no request is taken to wait for a lock.
        boolean awaitPauseOrEnd() throws InterruptedException {
            for (int seen = -1; !awaitStop(); ) {
                int now = steps.get();
                if (now == seen && thread.getState() != Thread.State.RUNNABLE) {
                    return false;
                }
                seen = now;
            }
            if (go.getCount() > 0 && pauseAt >= 0 && steps.get() > pauseAt) {
                return !thread.isAlive();
            }
            thread.join();
            return true;
        }

        private boolean awaitStop() throws InterruptedException {
            return go.getCount() == 0 ? thread.join(QUIET) : stopped.await(QUIET.toMillis(), TimeUnit.MILLISECONDS);
        }

        boolean call(Store root) {
            switch (kind) {
                case DELETE -> {
                    return Zarr.openGroup(root, ZarrOptions.readWrite()).delete("a");
                }
                case APPEND ->
                    start = Zarr.openGroup(root, ZarrOptions.readWrite())
                            .array("a")
                            .append(0, NdArray.of(appended(number)));
                case OVERWRITE ->
                    Zarr.newArray(DataType.INT32, length(number))
                            .chunks(2)
                            .fillValue(10_000 + number)
                            .compressor(Compressor.none())
                            .overwrite(true)
                            .create(Zarr.openGroup(root, ZarrOptions.readWrite()), "a");
                default -> copy(new ChildStore(root, "a"));
            }
            return true;
        }

        private void copy(Store destination) {
            ZarrArray source = Zarr.newArray(DataType.INT32, length(number))
                    .chunks(2)
                    .compressor(Compressor.none())
                    .create(Store.memory());
            source.write(NdArray.of(copied(number)));
            CopyOptions options = KEEP.withOverwrite(kind != Kind.COPY);
            try (ZarrCopy copy = ZarrCopy.open(source, destination, options)) {
                if (kind != Kind.COPY_IN_STEPS) {
                    copy.run();
                    return;
                }
                copy.prepare();
                for (ZarrCopy.TaskRange tasks : copy.pendingTasks(0)) {
                    try (ZarrCopy worker = ZarrCopy.open(source, destination, options)) {
                        worker.runTasks(0, tasks.from(), tasks.to());
                    }
                }
                copy.finishPass(0);
                copy.finish();
            }
        }

        @Override
        public String toString() {
            return "\n" + number + " " + kind + " from " + began + " to " + ended + ", paused at " + pauseAt + ", "
                    + fault + (succeeded ? ", succeeded" : ", failed: " + refusal);
        }
    }
}
