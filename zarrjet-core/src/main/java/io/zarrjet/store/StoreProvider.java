package io.zarrjet.store;

import java.util.Set;

/// Opens stores for URL schemes. Implementations are found through [java.util.ServiceLoader], and only for a scheme
/// that is not built in.
public interface StoreProvider {
    /// The schemes handled, in lower case, such as `s3`.
    Set<String> schemes();

    /// Opens the store whose root is `url`, given as the user typed it.
    Store open(String url, StoreOptions options);
}
