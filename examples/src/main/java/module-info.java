import org.jspecify.annotations.NullMarked;

/// Programs that use the library. As a module, they can reach only what it exports.
@NullMarked
module io.zarrjet.examples {
    requires io.zarrjet;

    provides io.zarrjet.codec.CodecProvider with
            io.zarrjet.examples.RunLengthCodec.Provider;
}
