package io.zarrjet.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A copy from another format is resumed only from the data that it began with.
class ChangedSourceTest {
    private static final CopyOptions RESUMING = CopyOptions.defaults().withResume(true);

    @TempDir
    Path folder;

    private ZarrCopy copyOf(String source) {
        return ZarrCopy.open(source, folder.resolve("copy").toString(), RESUMING);
    }

    private void prepare(String source) {
        try (ZarrCopy copy = copyOf(source)) {
            copy.prepare();
        }
    }

    private void assertRefused(String source) {
        assertThatThrownBy(() -> prepare(source))
                .isInstanceOf(NodeExistsException.class)
                .hasMessageContaining("the source has changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file://localhost%s/a.toy", "file://%s/run[1]/a.toy", "file://%s/run #2/a.toy"})
    void aFileIsKnownUnderAnyUrlThatOpensIt(String form) throws IOException {
        Path file = folder.resolve(form.substring(form.indexOf("%s/") + 3));
        Files.createDirectories(file.getParent());
        Files.writeString(file, "t = 1 2; 3 4");
        String url = form.formatted(folder.toUri().getRawPath().replaceFirst("/$", ""));
        prepare(url);
        prepare(url);
        Files.writeString(file, "t = 10 20; 30 40");
        assertRefused(url);
    }

    @Test
    void theBlocksOfAnN5InAZipFileAreListed() {
        String location = folder + "/a.zip/a.n5";
        store(location, 5);
        prepare(location);
        prepare(location);
        store(location, 6);
        assertRefused(location);
        try (ZarrCopy copy = ZarrCopy.open(location, folder + "/copy", RESUMING.withOverwrite(true))) {
            copy.run();
        }
        assertThat(Zarr.openArray(folder.resolve("copy")).read().toByteArray()).containsExactly(6);
    }

    private static void store(String location, int value) {
        String attributes = """
                {"dimensions": [1], "blockSize": [1], "dataType": "int8", "compression": {"type": "raw"}}""";
        try (Store store = Store.open(location, StoreOptions.defaults())) {
            store.put(
                    "attributes.json", ByteSource.of(attributes.getBytes(StandardCharsets.UTF_8)), Condition.IF_ABSENT);
            store.put("0", ByteSource.of(new byte[] {0, 0, 0, 1, 0, 0, 0, 1, (byte) value}), Condition.ALWAYS);
        }
    }
}
