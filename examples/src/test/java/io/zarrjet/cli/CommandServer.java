package io.zarrjet.cli;

import io.zarrjet.cli.terminal.Terminal;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Runs many commands in one JVM, for a shell script. It prints its port, and ends when its standard input does.
///
/// A caller puts its arguments into the file `N.args` of the folder that `main` is given, each with a zero byte
/// after it, and sends the number N as a line. The reply is the status. What was printed is in `N.out` and `N.err`.
public final class CommandServer {
    private CommandServer() {}

    public static void main(String[] args) throws IOException {
        ServerSocket listener = new ServerSocket(0, 16, InetAddress.ofLiteral("127.0.0.1"));
        System.out.println(listener.getLocalPort());
        Thread.ofPlatform().daemon().start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
                // The test has gone either way.
            }
            System.exit(0);
        });
        while (true) {
            try (Socket caller = listener.accept()) {
                String number = new BufferedReader(
                                new InputStreamReader(caller.getInputStream(), StandardCharsets.UTF_8))
                        .readLine();
                int status = run(Path.of(args[0], Long.toString(Long.parseLong(number))));
                caller.getOutputStream().write((status + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    private static int run(Path call) throws IOException {
        String[] words = Files.readString(Path.of(call + ".args")).split("\0", -1);
        String[] args = Arrays.copyOf(words, words.length - 1);
        boolean serves = args.length > 0 && args[0].equals("serve");
        try (OutputStream err = new FileOutputStream(call + ".err");
                OutputStream out = new FileOutputStream(call + ".out") {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        super.write(bytes, offset, length);
                        if (serves) {
                            // A server runs until Ctrl-C, which comes as soon as it has printed its addresses.
                            Thread.currentThread().interrupt();
                        }
                    }
                }) {
            return Main.run(new Terminal(out, err, false), args);
        } finally {
            boolean _ = Thread.interrupted();
        }
    }
}
