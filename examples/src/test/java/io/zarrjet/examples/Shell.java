package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.cli.CommandServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// Has bash run scripts in a [Session]. All their calls of `zarrjet` share one JVM, which is a [CommandServer].
///
/// A call from another folder, or with other environment variables, gets a JVM of its own. So does `zarrjet_alone`.
final class Shell implements AutoCloseable {
    private static final String FUNCTIONS = """
            set -e; calls=$1 port=$2; shift 2; java=("$@")
            zarrjet_alone() { "${java[@]}" io.zarrjet.cli.Main "$@"; }
            surroundings=$(export -p)
            zarrjet() {
              [[ $(export -p) == "$surroundings" ]] || { zarrjet_alone "$@"; return; }
              local call=$BASHPID word server status
              for word; do printf '%s\\0' "$word"; done >"$calls/$call.args"
              { echo "$call" >&$server; read -r status <&$server; } {server}<>"/dev/tcp/127.0.0.1/$port"
              exec {server}>&-
              cat "$calls/$call.err" >&2
              cat "$calls/$call.out"
              return "$status"
            }
            """;

    private final Session session;
    private final Path calls = Files.createTempDirectory("zarrjet-calls");
    private final Process server;
    private final String port;

    Shell(Session session) throws IOException {
        this.session = session;
        Files.writeString(calls.resolve("functions"), FUNCTIONS);
        server = session.builder(withJava(List.of(), CommandServer.class.getName(), calls.toString()))
                .redirectError(calls.resolve("noise").toFile())
                .start();
        port = server.inputReader().readLine();
        assertThat(port).as(noise()).isNotNull();
    }

    /// As [Session#run].
    String run(String script) throws IOException, InterruptedException {
        String start = "source \"$1/functions\"; ";
        String printed = session.run(withJava(List.of("bash", "-c", start + script, "bash", calls.toString(), port)));
        assertThat(noise()).as("what the JVM and libraries printed").isEmpty();
        return printed;
    }

    private String noise() throws IOException {
        return Files.readString(calls.resolve("noise"));
    }

    private List<String> withJava(List<String> before, String... after) {
        return Stream.of(before, session.java(), List.of(after))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void close() throws IOException {
        server.getOutputStream().close();
        server.onExit().join();
        Folders.empty(calls);
        Files.delete(calls);
    }
}
