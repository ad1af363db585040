package io.zarrjet.examples;

import io.zarrjet.ChunkCache;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Cuts the planes of a 16-bit volume into square tiles, as a viewer does.
///
/// A chunk is deeper than one plane, so a cache lets the user step through the planes without reading it again. Tiles
/// land in a buffer that the caller keeps.
public final class TileReader implements AutoCloseable {
    /// The pixels along a tile's side.
    public static final int EDGE = 256;

    private final ZarrArray volume;

    /// Opens an array of planes, rows and columns at a path or URL.
    public TileReader(String location) {
        volume = Zarr.openArray(location, ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(256 << 20)));
        if (volume.rank() != 3 || !volume.dataType().equals(DataType.UINT16)) {
            volume.close();
            throw new IllegalArgumentException(volume + " is not a volume of uint16");
        }
    }

    /// Fills `pixels` with one tile. What lies past the edge of the plane is black.
    public void read(long plane, long tileRow, long tileColumn, short[] pixels) {
        Selection wanted = Selection.of(
                Index.at(plane),
                Index.range(tileRow * EDGE, (tileRow + 1) * EDGE),
                Index.range(tileColumn * EDGE, (tileColumn + 1) * EDGE));
        // Ranges are cut to the array, so a tile at the edge fills only a corner of the buffer.
        Region inside = Region.ofShape(wanted.shapeIn(volume.shape()));
        if (inside.size() < pixels.length) {
            Arrays.fill(pixels, (short) 0);
        }
        volume.readInto(wanted, NdArray.of(pixels, EDGE, EDGE).view(inside));
    }

    /// The requests that went to the store so far.
    public long storeReads() {
        return volume.counters().storeReads();
    }

    @Override
    public void close() {
        volume.close();
    }

    /// Saves one tile as a 16-bit PGM image.
    public static void main(String[] args) throws IOException {
        if (args.length != 5) {
            System.err.println("usage: TileReader ARRAY PLANE TILE_ROW TILE_COLUMN OUTPUT.pgm");
            System.exit(2);
        }
        short[] pixels = new short[EDGE * EDGE];
        try (TileReader tiles = new TileReader(args[0])) {
            tiles.read(Long.parseLong(args[1]), Long.parseLong(args[2]), Long.parseLong(args[3]), pixels);
        }
        byte[] header = ("P5 " + EDGE + " " + EDGE + " 65535\n").getBytes(StandardCharsets.US_ASCII);
        ByteBuffer image =
                ByteBuffer.allocate(header.length + 2 * pixels.length).put(header);
        image.asShortBuffer().put(pixels);
        Files.write(Path.of(args[4]), image.array());
    }
}
