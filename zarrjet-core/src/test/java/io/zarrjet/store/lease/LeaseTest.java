package io.zarrjet.store.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.key.Keys;
import io.zarrjet.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LeaseTimes.class)
class LeaseTest {
    private static final String FOREIGN = Keys.WRITERS + "copy-1-2-3-4-5";

    @TempDir
    Path folder;

    private static List<String> keys(Store store) {
        try (Stream<Store.Entry> entries = store.list("", true)) {
            return entries.map(Store.Entry::key).toList();
        }
    }

    private static void put(Store store, String key, int size) {
        store.put(key, ByteSource.of(new byte[size]), Condition.ALWAYS);
    }

    private static void hurry() {
        LeaseTiming.current = new LeaseTiming(10, 30, 60, 60, 2, 2);
    }

    @Test
    void anExclusiveHolderKeepsOthersFromItsNodeAndFromThoseBeneath() {
        Store store = Store.memory();
        try (Lease _ = Lease.take(store, "g/", LeaseRole.COPY)) {
            assertThatThrownBy(() -> Lease.take(store, "g/", LeaseRole.COPY))
                    .isInstanceOf(NodeExistsException.class)
                    .hasMessageContaining("a copy is running here, in process " + Processes.PID);
            assertThatThrownBy(() -> Lease.take(store, "g/x/a/", LeaseRole.DELETE))
                    .isInstanceOf(StoreException.class);
            Lease.take(store, "gg/", LeaseRole.COPY).close();
            assertThat(keys(store)).hasSize(1);
        }
        assertThat(keys(store)).isEmpty();
    }

    @Test
    void interruptsDuringTheReleaseLeaveNoMarker() {
        Store files = Store.open(folder.toString(), StoreOptions.defaults());
        AtomicInteger interrupts = new AtomicInteger(2);
        Store interrupting = new ForwardingStore(files) {
            @Override
            public boolean delete(String key, Condition condition) {
                if (interrupts.getAndDecrement() > 0) {
                    Thread.currentThread().interrupt();
                }
                return super.delete(key, condition);
            }
        };
        boolean interrupted;
        try {
            Lease.take(interrupting, "", LeaseRole.TASK).close();
        } finally {
            interrupted = Thread.interrupted();
        }
        assertThat(interrupted).isTrue();
        assertThat(keys(files)).isEmpty();
    }

    @Test
    void sharedHoldersAdmitEachOtherAndNoExclusiveOne() {
        Store store = Store.memory();
        try (Lease _ = Lease.take(store, "", LeaseRole.APPEND);
                Lease _ = Lease.take(store, "", LeaseRole.APPEND)) {
            assertThatThrownBy(() -> Lease.take(store, "", LeaseRole.DELETE))
                    .hasMessageContaining("an append is running");
        }
    }

    @Test
    void ofManyThatComeAtOnceOneHoldsAtATimeAndAllGetTheirTurn() throws Exception {
        LeaseTiming.current = LeaseTiming.STANDARD;
        Store store = Store.open(folder.toString(), StoreOptions.defaults());
        AtomicInteger inside = new AtomicInteger();
        List<Callable<Integer>> holders = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            holders.add(() -> {
                try (Lease _ = Lease.take(store, "a/", LeaseRole.DELETE)) {
                    inside.incrementAndGet();
                    Thread.sleep(1);
                    return inside.getAndDecrement();
                }
            });
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(6)) {
            for (Future<Integer> together : threads.invokeAll(holders)) {
                assertThat(together.get()).isOne();
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSilentHolderOnAnotherMachineIsEvicted() {
        hurry();
        Store store = Store.memory();
        put(store, FOREIGN, 0);
        put(store, FOREIGN + ".7", 0);
        Lease.take(store, "", LeaseRole.COPY).close();
        assertThat(keys(store)).isEmpty();
    }

    @Test
    void aHolderOnAnotherMachineThatGivesSignsOfLifeStays() {
        Store real = Store.memory();
        put(real, FOREIGN, 0);
        AtomicInteger beats = new AtomicInteger();
        Store store = new ForwardingStore(real) {
            @Override
            public Stream<Entry> list(String prefix, boolean recursive) {
                LeaseTest.put(real, FOREIGN + "." + beats.incrementAndGet(), 0);
                return super.list(prefix, recursive);
            }
        };
        assertThatThrownBy(() -> Lease.take(store, "", LeaseRole.COPY)).hasMessageContaining("of another machine");
        assertThat(keys(real)).contains(FOREIGN);
    }

    @Test
    void aSilentHolderOnAnotherMachineStaysWhileItHoldsItsLock() {
        hurry();
        Store store = Store.open(folder.toString(), StoreOptions.defaults());
        put(store, FOREIGN, 0);
        try (Store.Lock _ = store.lock(FOREIGN)) {
            assertThatThrownBy(() -> Lease.take(store, "", LeaseRole.COPY)).hasMessageContaining("a copy is running");
        }
        Lease.take(store, "", LeaseRole.COPY).close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aHolderThatWasEvictedCanChangeNothing() throws InterruptedException {
        hurry();
        Store store = Store.memory();
        try (Lease lease = Lease.take(store, "", LeaseRole.COPY)) {
            Store fenced = lease.fenced();
            put(store, "a", 1);
            keys(store).stream().filter(Keys::isOfWriters).forEach(key -> store.delete(key, Condition.ALWAYS));
            // An eviction comes only after a silence, which outlasts the holder's last sign of life.
            Thread.sleep(LeaseTiming.current.localSilence());
            for (Runnable change : List.<Runnable>of(
                    () -> put(fenced, "b", 1),
                    () -> fenced.upload("b"),
                    () -> fenced.delete("a", Condition.ALWAYS),
                    () -> fenced.deleteAll(""),
                    () -> fenced.deleteAllBut("", _ -> false))) {
                assertThatThrownBy(change::run).hasMessageContaining("another writer has taken this place over");
            }
        }
        assertThat(keys(store)).containsExactly("a");
    }

    @Test
    void aLatePutOfAnEvictedHolderReplacesNothingInARemoteStore() {
        hurry();
        Store real = Store.memory();
        Store slow = new ForwardingStore(real) {
            @Override
            public StoreTraits traits() {
                return StoreTraits.remote(4, 0);
            }

            @Override
            public boolean put(String key, ByteSource value, Condition condition) {
                if (key.equals("chunk")) {
                    real.deleteAll("");
                    LeaseTest.put(real, key, 2);
                    OtherWriters.sleep(LeaseTiming.current.remoteSilence());
                }
                return super.put(key, value, condition);
            }
        };
        try (Lease lease = Lease.take(slow, "", LeaseRole.COPY)) {
            assertThatThrownBy(() -> put(lease.fenced(), "chunk", 1)).hasMessageContaining("taken this place over");
        }
        try (Snapshot chunk = real.open("chunk", ByteRange.ALL)) {
            assertThat(chunk.size()).isEqualTo(2);
        }
    }

    /// Holds a lease in a process of its own.
    public static void main(String[] args) throws IOException {
        try (Lease _ = Lease.take(Store.open(args[0], StoreOptions.defaults()), "", LeaseRole.COPY)) {
            System.out.println("held");
            System.in.read();
        }
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aStoppedProcessKeepsItsLeaseAndAKilledOneBlocksNobody() throws Exception {
        Store store = Store.open(folder.toString(), StoreOptions.defaults());
        Process process = ChildJvm.running(LeaseTest.class, folder.toString()).start();
        try (BufferedReader lines = process.inputReader()) {
            assertThat(lines.readLine()).isEqualTo("held");
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid())
                            .start()
                            .waitFor())
                    .isZero();
            hurry();
            assertThatThrownBy(() -> Lease.take(store, "", LeaseRole.COPY))
                    .hasMessageContaining("process " + process.pid());
            assertThat(keys(store)).isNotEmpty().noneMatch(Lease::isAbandoned);
            assertThat(Processes.startMillis(process.pid())).isPositive();
        } finally {
            process.destroyForcibly().waitFor();
        }
        LeaseTiming.current = LeaseTiming.STANDARD;
        assertThat(Processes.startMillis(process.pid())).isZero();
        assertThat(keys(store)).anyMatch(Lease::isAbandoned);
        Lease.take(store, "", LeaseRole.COPY).close();
        assertThat(folder).isEmptyDirectory();
    }
}
