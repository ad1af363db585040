package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class OutputFileTest {
    @TempDir
    Path folder;

    @Test
    void aFileIsSyncedBeforeItIsRenamedAndItsFolderAfterUnlessThatIsTurnedOff() throws IOException {
        Path volume = Run.volume(folder.resolve("volume"));
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            Run.ok("cat", volume, "-o", folder.resolve("synced.npy"));
            Run.ok("cat", volume, "-o", folder.resolve("hurried.npy"), "--no-sync");
            recording.dump(events);
        }
        List<String> synced = RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> event.getString("path"))
                .filter(path -> path != null && path.startsWith(folder.toString()))
                .toList();
        assertThat(synced).hasSize(2).endsWith(folder.toString());
        assertThat(synced.getFirst()).endsWith(".tmp");
        assertThat(folder.resolve("synced.npy")).hasSameBinaryContentAs(folder.resolve("hurried.npy"));
    }

    @Test
    void aFileBehindAnOpenDescriptorIsAddedToAndNotReplaced() throws IOException {
        Path volume = Run.volume(folder.resolve("volume"));
        Path log = Files.writeString(folder.resolve("log"), "earlier\n");
        try (OutputStream _ = Files.newOutputStream(log, StandardOpenOption.APPEND)) {
            Run.ok("cat", volume, "--slice", "0, 0, :2", "-o", descriptorOf(log));
        }
        assertThat(log).hasContent("earlier\n1 2\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "/dev/stdout", "/dev/fd/1"})
    void aPictureOnStandardOutputIsFollowedByNoCaption(String name) {
        assertThat(Run.ok("view", Run.volume(folder.resolve("volume")), "-o", name))
                .contains("IEND")
                .doesNotContain("colours from");
    }

    private static Path descriptorOf(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/dev/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                if (Files.exists(descriptor) && Files.isSameFile(descriptor, file)) {
                    return descriptor;
                }
            }
        }
        throw new AssertionError(file + " is not open");
    }
}
