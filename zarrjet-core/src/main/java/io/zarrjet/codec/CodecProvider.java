package io.zarrjet.codec;

import io.zarrjet.nd.DataType;
import java.util.Set;

/// Makes codecs from their metadata. Implementations are found through [java.util.ServiceLoader], and only for a name
/// that is not built in.
public interface CodecProvider {
    /// The Zarr v3 names and Zarr v2 ids handled.
    Set<String> names();

    /// Makes a [Codec] or a [Filter] for an array whose elements, at this point of the chain, have `type`.
    ///
    /// @throws io.zarrjet.io.InvalidMetadataException if the configuration is wrong
    Codec create(CodecSpec spec, DataType type);
}
