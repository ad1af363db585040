package io.zarrjet.engine;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.Selection;
import io.zarrjet.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/// The other process of [ProcessTest]. It writes rising numbers to its part of an array, and prints each once it is
/// stored.
final class WriterProcess {
    private WriterProcess() {}

    /// The arguments are the part, the first and the last number, and the arrays, which it takes in turn. It appends
    /// to the shards of one that is named `true`.
    public static void main(String[] arguments) {
        for (String array : Arrays.copyOfRange(arguments, 3, arguments.length)) {
            write(
                    Path.of(array),
                    Selection.parse(arguments[0]),
                    Integer.parseInt(arguments[1]),
                    Integer.parseInt(arguments[2]));
        }
    }

    private static void write(Path folder, Selection part, int first, int last) {
        ZarrArray array = Zarr.openArray(
                folder, ZarrOptions.readWrite().withSync(false).withAppendToShards(folder.endsWith("true")));
        System.out.println(first - 1);
        // Nothing is written until the test has sent a line, so that processes can start together.
        IO.readln();
        for (int number = first; number <= last && !System.out.checkError(); number++) {
            if (Arrays.stream(array.read(part).toIntArray()).min().orElseThrow() != number - 1) {
                throw new AssertionError("lost " + (number - 1));
            }
            array.fill(part, number);
            System.out.println(number);
        }
    }

    static Process start(Object... arguments) throws IOException {
        return ChildJvm.running(
                        WriterProcess.class,
                        Stream.of(arguments).map(Object::toString).toArray(String[]::new))
                .start();
    }
}
