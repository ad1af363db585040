import org.jspecify.annotations.NullMarked;

/// Joins Zarr arrays and ImgLib2 images. Nothing is null unless it is marked `@Nullable`.
@NullMarked
@SuppressWarnings({"module", "requires-automatic", "requires-transitive-automatic"})
module io.zarrjet.imglib2 {
    requires transitive io.zarrjet;
    requires transitive net.imglib2;
    requires com.github.benmanes.caffeine;

    exports io.zarrjet.imglib2;
}
