import org.jspecify.annotations.NullMarked;

/// Reads and writes Zarr arrays and groups. Nothing is null unless it is marked `@Nullable`.
@NullMarked
@SuppressWarnings("module")
module io.zarrjet {
    requires transitive org.jspecify;
    requires aircompressor.v3;
    requires com.github.benmanes.caffeine;
    requires com.github.luben.zstd_jni;
    requires java.management;
    requires java.xml;
    requires org.apache.commons.compress;
    requires org.tukaani.xz;
    requires tools.jackson.core;

    exports io.zarrjet;
    exports io.zarrjet.cf;
    exports io.zarrjet.codec;
    exports io.zarrjet.compute;
    exports io.zarrjet.image;
    exports io.zarrjet.inspect;
    exports io.zarrjet.copy;
    exports io.zarrjet.dataset;
    exports io.zarrjet.io;
    exports io.zarrjet.join;
    exports io.zarrjet.kerchunk;
    exports io.zarrjet.nd;
    exports io.zarrjet.npy;
    exports io.zarrjet.ome.metadata;
    exports io.zarrjet.search;
    exports io.zarrjet.store;
    exports io.zarrjet.codec.builtin to
            io.zarrjet.tiff,
            io.zarrjet.icechunk,
            io.zarrjet.hdf5;
    exports io.zarrjet.codec.compress to
            io.zarrjet.hdf5;
    exports io.zarrjet.codec.contract to
            io.zarrjet.tiff,
            io.zarrjet.hdf5;
    exports io.zarrjet.codec.shuffle to
            io.zarrjet.hdf5;
    exports io.zarrjet.compute.share to
            io.zarrjet.spark;
    exports io.zarrjet.format.json to
            io.zarrjet.serve,
            io.zarrjet.icechunk,
            io.zarrjet.parquet;
    exports io.zarrjet.format.metadata to
            io.zarrjet.serve,
            io.zarrjet.icechunk,
            io.zarrjet.parquet;
    exports io.zarrjet.format.node to
            io.zarrjet.serve,
            io.zarrjet.icechunk,
            io.zarrjet.parquet;
    exports io.zarrjet.io.json to
            io.zarrjet.serve,
            io.zarrjet.tiff,
            io.zarrjet.icechunk,
            io.zarrjet.parquet;
    exports io.zarrjet.reference.external to
            io.zarrjet.icechunk,
            io.zarrjet.parquet;
    exports io.zarrjet.io.memory to
            io.zarrjet.serve,
            io.zarrjet.tiff,
            io.zarrjet.icechunk,
            io.zarrjet.hdf5,
            io.zarrjet.openpmd;
    exports io.zarrjet.nd.strided to
            io.zarrjet.serve,
            io.zarrjet.tiff,
            io.zarrjet.parquet,
            io.zarrjet.hdf5,
            io.zarrjet.openpmd;
    exports io.zarrjet.reference to
            io.zarrjet.serve,
            io.zarrjet.tiff,
            io.zarrjet.icechunk,
            io.zarrjet.parquet,
            io.zarrjet.hdf5,
            io.zarrjet.openpmd;
    exports io.zarrjet.format.draft to
            io.zarrjet.serve;
    exports io.zarrjet.nd.select to
            io.zarrjet.serve;
    exports io.zarrjet.nd.source to
            io.zarrjet.serve;
    exports io.zarrjet.ome to
            io.zarrjet.tiff,
            io.zarrjet.serve;
    exports io.zarrjet.tally to
            io.zarrjet.openpmd;
    exports io.zarrjet.work to
            io.zarrjet.openpmd;
    exports io.zarrjet.store.buffer to
            io.zarrjet.icechunk,
            io.zarrjet.s3,
            io.zarrjet.serve;
    exports io.zarrjet.store.failure to
            io.zarrjet.s3;
    exports io.zarrjet.store.key to
            io.zarrjet.serve,
            io.zarrjet.gcs,
            io.zarrjet.azure,
            io.zarrjet.tiff,
            io.zarrjet.icechunk,
            io.zarrjet.parquet,
            io.zarrjet.s3;
    exports io.zarrjet.store.bucket to
            io.zarrjet.azure,
            io.zarrjet.gcs,
            io.zarrjet.s3;
    exports io.zarrjet.store.remote to
            io.zarrjet.azure,
            io.zarrjet.gcs,
            io.zarrjet.s3;

    provides io.zarrjet.codec.CodecProvider with
            io.zarrjet.n5.N5CodecProvider;
    provides io.zarrjet.copy.SourceProvider with
            io.zarrjet.n5.N5Provider;

    uses io.zarrjet.codec.CodecProvider;
    uses io.zarrjet.copy.SourceProvider;
    uses io.zarrjet.store.StoreProvider;
}
