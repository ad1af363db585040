package io.zarrjet.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ValueChangedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What every store must do. A store that cannot be written or listed passes the part about reading.
public abstract class StoreContract {
    protected Store store;

    /// A new, empty store.
    protected abstract Store create() throws Exception;

    /// Gives a key a value. A read-only store does so behind its own back.
    protected void plant(String key, byte[] value) {
        assertThat(store.put(key, ByteSource.of(value), Condition.ALWAYS)).isTrue();
    }

    /// Makes what was planted durable, for a store that reads new values in another way than old ones.
    protected void settle() {}

    @BeforeEach
    protected void openStore() throws Exception {
        store = create();
    }

    @AfterEach
    protected void closeStore() {
        store.close();
    }

    /// Random bytes that depend only on their number.
    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    /// A whole value, or null.
    public static byte[] get(Store store, String key) {
        try (Snapshot value = store.open(key, ByteRange.ALL)) {
            return value == null ? null : value.toByteArray();
        }
    }

    /// Stores [#bytes] of a length.
    public static boolean put(Store store, String key, int length, Condition condition) {
        return store.put(key, ByteSource.of(bytes(length)), condition);
    }

    /// The keys and prefixes of a listing.
    public static List<String> keys(Store store, String prefix, boolean recursive) {
        try (Stream<Store.Entry> entries = store.list(prefix, recursive)) {
            return entries.map(Store.Entry::key).toList();
        }
    }

    /// Runs a task on several threads at once, and passes on a failure.
    public static void inParallel(int threads, IntConsumer task) {
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, threads)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> task.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private Condition unchanged(String key) {
        return unchanged(store, key);
    }

    /// The condition that a key stays as it is now.
    public static Condition unchanged(Store store, String key) {
        try (Snapshot value = store.open(key, ByteRange.NONE)) {
            return Condition.unchanged(value);
        }
    }

    private void assumeWritable() {
        assumeTrue(store.traits().isWritable());
    }

    @Test
    protected void onlyAPlantedKeyHasAValue() {
        plant("a/b", bytes(3));
        settle();
        for (String key : List.of("a", "b", "a/c", "a/b/c")) {
            assertThat(get(store, key)).as(key).isNull();
        }
        assertThat(get(store, "a/b")).isEqualTo(bytes(3));
    }

    @Test
    protected void everyHintGivesTheSameSizeAndBytes() {
        List<ByteRange> hints = List.of(
                ByteRange.ALL,
                ByteRange.NONE,
                new ByteRange(0, 10),
                new ByteRange(700, 100),
                new ByteRange(5, Long.MAX_VALUE),
                new ByteRange(1 << 30, 4),
                ByteRange.suffix(16),
                ByteRange.suffix(0),
                ByteRange.suffix(1 << 30));
        for (int size : new int[] {0, 1, 1000, 300_000}) {
            byte[] expected = bytes(size);
            plant("v" + size, expected);
            settle();
            for (ByteRange hint : hints) {
                try (Snapshot value = store.open("v" + size, hint)) {
                    assertThat(value.size()).as("%s", hint).isEqualTo(size);
                    int start = (int) hint.startIn(size);
                    int length = (int) hint.lengthIn(size);
                    byte[] part = Arrays.copyOfRange(expected, start, start + length);
                    assertThat(value.slice(start, length).toByteArray()).isEqualTo(part);
                    MemorySegment view = value.view(start, length);
                    if (view != null) {
                        assertThat(view.toArray(ValueLayout.JAVA_BYTE)).isEqualTo(part);
                    }
                    assertThat(value.toByteArray()).isEqualTo(expected);
                }
            }
        }
    }

    @Test
    protected void readsFillAnyKindOfMemoryOrAChannel() throws IOException {
        byte[] expected = bytes(600_003);
        plant("v", expected);
        settle();
        try (Snapshot value = store.open("v", ByteRange.NONE);
                Arena arena = Arena.ofConfined()) {
            for (MemorySegment into : List.of(arena.allocate(600_000), MemorySegment.ofArray(new float[150_000]))) {
                value.read(3, into);
                assertThat(into.mismatch(MemorySegment.ofArray(expected).asSlice(3)))
                        .isEqualTo(-1);
            }
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            value.transferTo(7, 400_000, Channels.newChannel(out));
            assertThat(out.toByteArray()).isEqualTo(Arrays.copyOfRange(expected, 7, 400_007));
            assertThatThrownBy(() -> value.read(600_000, arena.allocate(4)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    protected void threadsShareASnapshot() {
        byte[] expected = bytes(80_000);
        plant("v", expected);
        settle();
        try (Snapshot value = store.open("v", ByteRange.suffix(4))) {
            inParallel(
                    8,
                    i -> assertThat(value.slice(i * 10_000L, 10_000).toByteArray())
                            .isEqualTo(Arrays.copyOfRange(expected, i * 10_000, (i + 1) * 10_000)));
        }
    }

    @Test
    protected void aSnapshotNeverGivesBytesOfALaterVersion() {
        plant("v", bytes(1000));
        settle();
        try (Snapshot old = store.open("v", new ByteRange(0, 10))) {
            String version = old.version();
            plant("v", new byte[1000]);
            assertThat(unchanged("v").holdsFor(version)).isFalse();
            try {
                assertThat(old.toByteArray()).isEqualTo(bytes(1000));
            } catch (ValueChangedException e) {
                assertThat(e).hasMessageContaining(store.locate("v"));
            }
        }
    }

    /// Keys with characters that mean something in a URL or in XML.
    protected List<String> textKeys() {
        return List.of("a b", "a+b", "a%20b", "a?b=c#d", "a..b", ".zarray", "x/&<>'\"", "c/0.0");
    }

    @Test
    protected void keysAreText() {
        List<String> keys = textKeys();
        keys.forEach(key -> plant(key, key.getBytes(StandardCharsets.UTF_8)));
        settle();
        keys.forEach(key ->
                assertThat(get(store, key)).asString(StandardCharsets.UTF_8).isEqualTo(key));
        if (store.traits().isListable()) {
            assertThat(keys(store, "", true)).containsExactlyInAnyOrderElementsOf(keys);
        }
    }

    @Test
    protected void keysCannotLeaveTheRoot() {
        for (String key : List.of("", "..", "../a", "a/../../b", "/a", "a//b", "a/", "./a")) {
            assertThatThrownBy(() -> store.open(key, ByteRange.ALL)).isInstanceOf(IllegalArgumentException.class);
            if (store.traits().isWritable()) {
                assertThatThrownBy(() -> put(store, key, 1, Condition.ALWAYS))
                        .isInstanceOf(IllegalArgumentException.class);
                assertThatThrownBy(() -> store.delete(key, Condition.ALWAYS))
                        .isInstanceOf(IllegalArgumentException.class);
            }
        }
    }

    @Test
    protected void aPutHappensOnlyIfItsConditionHolds() {
        assumeWritable();
        assertThat(put(store, "v", 1, Condition.IF_ABSENT)).isTrue();
        settle();
        assertThat(put(store, "v", 2, Condition.IF_ABSENT)).isFalse();
        Condition first = unchanged("v");
        assertThat(put(store, "other", 3, first)).isFalse();
        assertThat(put(store, "v", 4, first)).isTrue();
        assertThat(put(store, "v", 5, first)).isFalse();
        settle();
        assertThat(get(store, "v")).isEqualTo(bytes(4));
        assertThat(keys(store, "", true)).containsExactly("v");
    }

    @Test
    protected void aDeleteHappensOnlyIfItsConditionHolds() {
        assumeWritable();
        plant("v", bytes(1));
        Condition first = unchanged("v");
        plant("v", bytes(2));
        settle();
        assertThat(store.delete("v", first)).isFalse();
        assertThat(store.delete("v", Condition.IF_ABSENT)).isFalse();
        assertThat(get(store, "v")).isEqualTo(bytes(2));
        assertThat(store.delete("v", unchanged("v"))).isTrue();
        settle();
        assertThat(get(store, "v")).isNull();
        assertThat(store.delete("v", first)).isFalse();
        assertThat(store.delete("v", Condition.IF_ABSENT)).isTrue();
        assertThat(store.delete("v", Condition.ALWAYS)).isTrue();
    }

    @Test
    protected void conditionalWritersLoseNoUpdate() {
        assumeWritable();
        inParallel(8, writer -> {
            for (int done = 0; done < 3; ) {
                try (Snapshot old = store.open("v", ByteRange.ALL)) {
                    byte[] longer = old == null ? new byte[1] : Arrays.copyOf(old.toByteArray(), (int) old.size() + 1);
                    longer[longer.length - 1] = (byte) writer;
                    done += store.put("v", ByteSource.of(longer), Condition.unchanged(old)) ? 1 : 0;
                }
            }
        });
        // A put that returns false has changed nothing, so none counts twice either.
        byte[] all = get(store, "v");
        for (int writer = 0; writer < 8; writer++) {
            int wanted = writer;
            assertThat(IntStream.range(0, all.length).filter(i -> all[i] == wanted))
                    .hasSize(3);
        }
    }

    @Test
    protected void anUploadShowsOnlyOnceItIsCommitted() {
        assumeWritable();
        plant("v", bytes(5));
        byte[] expected = bytes(1000);
        try (Upload dropped = store.upload("v")) {
            dropped.write(0, ByteSource.of(expected));
        }
        try (Upload upload = store.upload("v")) {
            upload.write(400, MemorySegment.ofArray(expected).asSlice(400));
            upload.write(0, ByteSource.of(expected).slice(0, 400));
            assertThat(upload.commit(1000, Condition.IF_ABSENT)).isFalse();
            assertThat(get(store, "v")).isEqualTo(bytes(5));
            assertThat(upload.commit(900, unchanged("v"))).isTrue();
        }
        settle();
        assertThat(get(store, "v")).isEqualTo(Arrays.copyOf(expected, 900));
        assertThat(keys(store, "", true)).containsExactly("v");
    }

    @Test
    protected void aLargeUploadKeepsToItsCondition() {
        assumeWritable();
        plant("v", bytes(5));
        byte[] expected = bytes(34 << 20);
        try (Upload upload = store.upload("v")) {
            upload.write(0, ByteSource.of(expected).slice(0, 100));
            upload.write(100, MemorySegment.ofArray(expected).asSlice(100));
            assertThat(upload.commit(expected.length, Condition.IF_ABSENT)).isFalse();
            assertThat(upload.commit(expected.length, unchanged("v"))).isTrue();
        }
        settle();
        assertThat(Arrays.mismatch(get(store, "v"), expected)).isEqualTo(-1);
    }

    @Test
    protected void aFailedPutKeepsTheOldValue() {
        assumeWritable();
        plant("v", bytes(5));
        ByteSource failing = new ByteSource() {
            @Override
            public long size() {
                return 6 << 20;
            }

            @Override
            public void read(long position, MemorySegment into) {
                if (position + into.byteSize() == size()) {
                    throw new StoreException("the source broke");
                }
            }
        };
        assertThatThrownBy(() -> store.put("v", failing, Condition.ALWAYS)).hasMessageContaining("the source broke");
        settle();
        assertThat(get(store, "v")).isEqualTo(bytes(5));
        assertThat(keys(store, "", true)).containsExactly("v");
    }

    @Test
    protected void prefixesEndAtASlash() {
        assumeWritable();
        List.of("a/x", "a/b/y", "a/b/z", "aa/x", "a.txt").forEach(key -> plant(key, bytes(7)));
        settle();
        assertThat(keys(store, "", false)).containsExactlyInAnyOrder("a/", "aa/", "a.txt");
        assertThat(keys(store, "a/", false)).containsExactlyInAnyOrder("a/x", "a/b/");
        assertThat(keys(store, "a/", true)).containsExactlyInAnyOrder("a/x", "a/b/y", "a/b/z");
        assertThat(keys(store, "none/", true)).isEmpty();
        assertThatThrownBy(() -> store.list("a", true)).isInstanceOf(IllegalArgumentException.class);
        try (Stream<Store.Entry> entries = store.list("aa/", true)) {
            assertThat(entries).singleElement().satisfies(entry -> {
                assertThat(entry.size()).isEqualTo(7);
                assertThat(unchanged("aa/x").holdsFor(entry.version())).isTrue();
            });
        }
        store.deleteAll("a/");
        settle();
        assertThat(keys(store, "", true)).containsExactlyInAnyOrder("aa/x", "a.txt");
    }

    @Test
    protected void identitiesNestAndAreTheSameFromAbove() {
        plant("a/b c", bytes(1));
        settle();
        String value = store.identity("a/b c");
        assumeTrue(value != null);
        assertThat(value)
                .startsWith(store.identity("a/"))
                .isEqualTo(store.identity("a/b c"))
                .isNotEqualTo(store.identity("a/b"));
        assertThat(store.identity("a/")).startsWith(store.identity(""));
        assertThat(store.identity("absent/v")).startsWith(store.identity("absent/"));
        Store.Parent parent = store.parent();
        if (parent != null) {
            assertThat(parent.store().identity(parent.name() + "/a/b c")).isEqualTo(value);
        }
    }

    @Test
    protected void nothingThatWasPutIsALink() {
        plant("a/b", bytes(1));
        settle();
        assertThat(List.of("", "a/", "a/b", "absent", "absent/")).noneMatch(store::isLink);
    }

    @Test
    protected void aDeletionAsksAboutEachKeyAndLeavesTheSpared() {
        assumeWritable();
        List<String> inside = List.of("a/x", "a/kept", "a/b/y", "a/b/kept", "a/c/d/z");
        Stream.concat(inside.stream(), Stream.of("aa/x")).forEach(key -> plant(key, bytes(1)));
        settle();
        Queue<String> asked = new ConcurrentLinkedQueue<>();
        store.deleteAllBut("a/", key -> {
            asked.add(key);
            return key.endsWith("kept");
        });
        store.deleteAllBut("none/", _ -> false);
        settle();
        assertThat(asked).filteredOn(key -> !key.endsWith("/")).hasSameElementsAs(inside);
        assertThat(keys(store, "", true)).containsExactlyInAnyOrder("a/kept", "a/b/kept", "aa/x");
    }

    @Test
    protected void aDeletionRemovesNothingThatItsPredicateThrowsFor() {
        assumeWritable();
        List.of("a/x", "a/b/y").forEach(key -> plant(key, bytes(1)));
        settle();
        assertThatThrownBy(() -> store.deleteAllBut("a/", _ -> {
                    throw new StoreException("displaced");
                }))
                .hasMessageContaining("displaced");
        assertThat(keys(store, "", true)).containsExactlyInAnyOrder("a/x", "a/b/y");
    }

    @Test
    protected void overAThousandKeysAreListedAndDeleted() {
        assumeWritable();
        inParallel(8, thread -> IntStream.range(0, 130).forEach(i -> plant("many/" + (thread * 130 + i), bytes(1))));
        settle();
        Set<String> expected =
                IntStream.range(0, 1040).mapToObj(i -> "many/" + i).collect(Collectors.toSet());
        assertThat(keys(store, "", true))
                .hasSize(1040)
                .allMatch(expected::contains)
                .doesNotHaveDuplicates();
        assertThat(keys(store, "many/", false)).hasSize(1040);
        store.deleteAll("many/");
        assertThat(keys(store, "", true)).isEmpty();
    }
}
