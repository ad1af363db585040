package io.zarrjet.store.remote;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/// A server's answer, whose body has not been read.
public interface Reply extends AutoCloseable {
    int status();

    /// The value of a header, whatever the case of its name.
    @Nullable
    String header(String name);

    /// The body as it was sent. A read fails if the server stalls.
    InputStream body() throws IOException;

    /// Lets the connection be used again if the body was read, and never waits for the rest of it.
    @Override
    void close();
}
