package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.nd.NdArray;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// One command, run in this process, and all that it printed.
@SuppressWarnings("ArrayRecordComponent")
record Run(int status, byte[] bytes, String err) {
    static Run of(Object... args) {
        return into(new ByteArrayOutputStream(), args);
    }

    /// For a server, which gets Ctrl-C once it has printed its addresses.
    static Run untilItPrints(Object... args) {
        return into(
                new ByteArrayOutputStream() {
                    @Override
                    public synchronized void write(byte[] bytes, int offset, int length) {
                        super.write(bytes, offset, length);
                        Thread.currentThread().interrupt();
                    }
                },
                args);
    }

    private static Run into(ByteArrayOutputStream out, Object[] args) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(out, err, false),
                Stream.of(args).map(Object::toString).toArray(String[]::new));
        return new Run(status, out.toByteArray(), err.toString(StandardCharsets.UTF_8));
    }

    /// The output of a command that must succeed, and print nothing on standard error.
    static String ok(Object... args) {
        Run run = of(args);
        assertThat(run.err).isEmpty();
        assertThat(run.status).isZero();
        return run.out();
    }

    String out() {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /// An int16 array of shape 5, 6, 7 that counts from 1, in 4 shards with 18 uncompressed inner chunks in all.
    static Path volume(Path path) {
        short[] values = new short[5 * 6 * 7];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) (i + 1);
        }
        return store(
                path,
                NdArray.of(values, 5, 6, 7),
                builder -> builder.chunks(2, 2, 4).shards(4, 4, 8).compressor(Compressor.none()));
    }

    static Path store(Path path, NdArray values, UnaryOperator<ArrayBuilder> layout) {
        ArrayBuilder builder =
                Zarr.newArrayLike(values).options(ZarrOptions.readWrite().withSync(false));
        try (ZarrArray array = layout.apply(builder).create(path)) {
            array.write(values);
        }
        return path;
    }

    static Path store(Path path, NdArray values) {
        return store(path, values, builder -> builder);
    }
}
