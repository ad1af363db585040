package io.zarrjet.engine;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.Selection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The other process of [ProcessTest]. It writes rising numbers to its part of an array, and prints each once it is
/// stored.
final class WriterProcess {
    private WriterProcess() {}

    /// The arguments are the folder, whether to append, the part, and the first and last number.
    public static void main(String[] arguments) {
        ZarrArray array = Zarr.openArray(
                arguments[0],
                ZarrOptions.readWrite().withSync(false).withAppendToShards(Boolean.parseBoolean(arguments[1])));
        Selection part = Selection.parse(arguments[2]);
        int first = Integer.parseInt(arguments[3]);
        System.out.println(first - 1);
        // Nothing is written until the test has closed standard input, so that processes can start together.
        IO.readln();
        for (int number = first; number <= Integer.parseInt(arguments[4]) && !System.out.checkError(); number++) {
            if (Arrays.stream(array.read(part).toIntArray()).min().orElseThrow() != number - 1) {
                throw new AssertionError("lost " + (number - 1));
            }
            array.fill(part, number);
            System.out.println(number);
        }
    }

    static Process start(Object... arguments) throws IOException {
        String classes = Stream.of("jdk.module.path", "java.class.path")
                .map(System::getProperty)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(java.io.File.pathSeparator));
        String tests = Path.of(URI.create(WriterProcess.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                tests + java.io.File.pathSeparator + classes,
                WriterProcess.class.getName()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }
}
