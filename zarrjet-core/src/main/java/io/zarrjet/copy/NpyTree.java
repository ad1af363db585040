package io.zarrjet.copy;

import io.zarrjet.io.UrlSecrets;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.npy.Npy;
import io.zarrjet.store.StoreOptions;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A `.npy` file as a tree of one array.
record NpyTree(Npy file) implements SourceTree {
    static boolean isNamed(String location) {
        return UrlSecrets.hide(location).toLowerCase(Locale.ROOT).endsWith(".npy");
    }

    static SourceTree open(String location, StoreOptions options) {
        return new NpyTree(Npy.open(location, options));
    }

    @Override
    public SourceNode root() {
        return new SourceNode.Array(file.isFortranOrder() ? new BySlabs(file) : file);
    }

    @Override
    public String formatName() {
        return "NumPy";
    }

    @Override
    public @Nullable String version() {
        return file.version();
    }

    @Override
    public void close() {
        file.close();
    }

    /// A large file in Fortran order, which is read in runs along its last axis.
    private record BySlabs(Npy file) implements ArraySource {
        private static final long SLAB_BYTES = 40 << 20;

        @Override
        public DataType dataType() {
            return file.dataType();
        }

        @Override
        public long[] shape() {
            return file.shape();
        }

        @Override
        public void readInto(Region region, NdArray out) {
            file.readInto(region, out);
        }

        @Override
        public List<ArraySource> inputSources() {
            return List.of(file);
        }

        @Override
        public long @Nullable [] blockShape() {
            long[] shape = file.shape();
            int[] reversed = Shapes.reversed(shape.length);
            long most = Math.max(1, SLAB_BYTES / dataType().itemSize());
            return Shapes.size(shape) <= most
                    ? null
                    : Shapes.permute(Shapes.slab(Shapes.permute(shape, reversed), most), reversed);
        }
    }
}
