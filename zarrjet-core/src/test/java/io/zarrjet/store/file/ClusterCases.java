package io.zarrjet.store.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.memory.Platform;
import io.zarrjet.nd.DataType;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;

/// NFS, Lustre and mounted buckets.
final class ClusterCases extends FaultCases {
    private static final StoreOptions SINGLE = StoreOptions.defaults().withSingleWriter(true);

    public void withoutLocksTheErrorNamesTheSetting() {
        for (int error : new int[] {Faults.ENOSYS, Faults.ENOLCK, Faults.EOPNOTSUPP}) {
            Faults.clear();
            Faults.fail("lock", folder, error);
            String key = "v" + error;
            put(key, 1);
            assertThatThrownBy(() -> put(key, 2))
                    .hasMessageContainingAll("no locks", "--single-writer", "withSingleWriter");
            assertThatThrownBy(() -> store.delete(key, Condition.ALWAYS)).hasMessageContaining("--single-writer");
            assertHas(key, 1);
        }
    }

    public void aSingleWriterTakesNoSystemLockAndItsThreadsStillTakeTurns() {
        Faults.Rule locks = Faults.fail("lock", folder, Faults.ENOSYS);
        StoreContract.inParallel(4, _ -> {
            Store own = open(SINGLE);
            for (int i = 0; i < 25; i++) {
                try (Store.Lock _ = own.lock("v")) {
                    byte[] old = StoreContract.get(own, "v");
                    StoreContract.put(own, "v", old == null ? 1 : old.length + 1, Condition.ALWAYS);
                }
            }
        });
        assertHas("v", 100);
        assertThat(open(SINGLE).delete("v", Condition.ALWAYS)).isTrue();
        assertThat(folder).isEmptyDirectory();
        assertThat(locks.seen()).isZero();
    }

    public void theSettingReachesParentsAndZips() {
        Faults.Rule locks = Faults.fail("lock", folder, Faults.ENOSYS);
        ZarrOptions options = ZarrOptions.readWrite().withStore(SINGLE);
        for (String name : List.of("g", "g.zip")) {
            try (ZarrGroup root = Zarr.createGroup(folder.resolve(name), options)) {
                root.createGroup("child");
                root.consolidate();
            }
            try (ZarrGroup child = Zarr.openGroup(folder.resolve(name + "/child"), options)) {
                child.updateAttributes(Map.of("a", "b"));
            }
            try (ZarrGroup root = Zarr.openGroup(folder.resolve(name))) {
                assertThat(root.group("child").attributes()).containsEntry("a", "b");
            }
        }
        assertThat(locks.seen()).isZero();
    }

    public void aSingleWriterRemovesLeftoversWithoutLocks() throws IOException {
        Files.createFile(lockFile("v"));
        Files.createFile(folder.resolve(".zarrjet-0123.tmp"));
        Faults.fail("lock", folder, Faults.ENOSYS);
        assertThat(store.abandoned(keys())).isEmpty();
        Store single = open(SINGLE);
        single.abandoned(keys()).forEach(key -> single.delete(key, Condition.ALWAYS));
        assertThat(folder).isEmptyDirectory();
    }

    public void aMountWithLocalLocksGetsOneWarningButNoneForASingleWriter() {
        // The two ways share the mount, and so its warning: the direct one runs first.
        List<String> warnings = new ArrayList<>();
        Logger log = Logger.getLogger("io.zarrjet");
        log.setFilter(record -> !warnings.add(record.getMessage()));
        try {
            put("v", 1);
            put("v", 2);
            folder = folder.resolveSibling("nolock");
            open(SINGLE).lock("v").close();
            assertThat(warnings).isEmpty();
            open(StoreOptions.defaults()).lock("v").close();
            open(StoreOptions.defaults()).lock("w").close();
        } finally {
            log.setFilter(null);
        }
        assertThat(warnings)
                .hasSize(direct && Platform.isLinux() ? 1 : 0)
                .allSatisfy(text -> assertThat(text).contains(folder.toString(), "nfs with nolock", "--single-writer"));
    }

    public void aStaleLockFileIsOpenedAgain() {
        put("v", 1);
        for (String call : List.of("open", "lock", "open-to-write", "unlink")) {
            Faults.Rule stale = Faults.fail(call, lockFile("v"), Faults.ESTALE, 1);
            put("v", call.length());
            assertHas("v", call.length());
            assertThat(stale.seen()).isOne();
        }
    }

    public void aWaiterWhoseLockFileGoesStaleWaitsForTheNextOne() throws Exception {
        put("v", 1);
        int holder = Faults.hold(lockFile("v"));
        CompletableFuture<Void> waiter = startWaiting("v", () -> put("v", 2));
        Faults.Rule stale = Faults.fail("lock", lockFile("v"), Faults.ESTALE, 2);
        while (stale.seen() < 2) {
            Thread.sleep(1);
        }
        assertHas("v", 1);
        Faults.release(holder);
        waiter.get();
        assertHas("v", 2);
    }

    public void aStaleChunkIsOpenedAgainAndNeverReadAsFill() {
        ZarrArray array = Zarr.newArray(DataType.INT32, 4).chunks(4).create(store);
        array.fill(":", 7);
        Path chunk = folder.resolve("c/0");
        for (String call : List.of("stat", "open", "read")) {
            Faults.Rule stale = Faults.fail(call, chunk, Faults.ESTALE, 2);
            assertThat(array.read().toIntArray()).containsOnly(7);
            Faults.Rule again = Faults.fail(call, chunk, Faults.ESTALE, 2);
            array.fill("0:1", 7);
            Faults.fail(call, chunk, Faults.ESTALE, 2);
            assertThat(keys()).contains("c/0");
            assertThat(stale.seen() + again.seen()).isEqualTo(4);
            Faults.clear();
        }
        Faults.fail("read", chunk, Faults.ESTALE);
        assertThatThrownBy(array::read)
                .isInstanceOf(ValueChangedException.class)
                .hasMessageContainingAll("c/0", "stale");
    }

    public void aMountWithoutRenameSaysSoAndPointsToS3() {
        for (int error : new int[] {Faults.ENOSYS, Faults.EOPNOTSUPP, Faults.EXDEV}) {
            Faults.clear();
            Faults.fail("link", folder, Faults.EPERM);
            Faults.fail("set-time", folder, Faults.EPERM);
            Faults.fail("rename", folder, error);
            assertThatThrownBy(() -> put("v", 1)).hasMessageContainingAll("cannot rename", "s3://");
            assertThat(folder).isEmptyDirectory();
        }
    }

    public void aMountedBucketThatRefusesAnEarlierStepPointsToS3Too() {
        folder = folder.resolveSibling("bucket");
        store = open(SINGLE);
        Faults.fail("create", folder.resolve(".zarrjet-"), Faults.EPERM);
        // Only Linux tells what is mounted.
        assertThatThrownBy(() -> put("v", 1))
                .hasMessageContaining(Platform.isLinux() ? "not permitted. " + Failures.USE_BUCKET : "not permitted");
    }
}
