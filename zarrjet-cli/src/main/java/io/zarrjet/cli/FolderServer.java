package io.zarrjet.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Serves the small files of one folder on loopback, with single ranges, so that [Training] can read over HTTP.
final class FolderServer implements AutoCloseable {
    private final Path folder;
    private final HttpServer server;

    FolderServer(Path folder) throws IOException {
        this.folder = folder.toAbsolutePath().normalize();
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + path;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Path file = folder.resolve(exchange.getRequestURI().getPath().substring(1))
                    .normalize();
            if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            byte[] bytes = Files.readAllBytes(file);
            String range = exchange.getRequestHeaders().getFirst("Range");
            int start = 0;
            int end = bytes.length;
            if (range != null) {
                String[] ends = range.substring("bytes=".length()).split("-", -1);
                start = ends[0].isEmpty() ? Math.max(0, end - Integer.parseInt(ends[1])) : Integer.parseInt(ends[0]);
                end = ends[0].isEmpty() || ends[1].isEmpty() ? end : (int) Math.min(end, Long.parseLong(ends[1]) + 1);
                exchange.getResponseHeaders()
                        .set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length);
            }
            exchange.getResponseHeaders().set("ETag", "\"" + Arrays.hashCode(bytes) + "\"");
            exchange.sendResponseHeaders(range == null ? 200 : 206, end - start);
            exchange.getResponseBody().write(bytes, start, end - start);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
