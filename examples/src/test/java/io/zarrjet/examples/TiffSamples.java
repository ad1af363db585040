package io.zarrjet.examples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/// The TIFF files among the [Samples]. Those have pixels of 8 bits, which are all 0.
final class TiffSamples {
    private static final String OME = """
            <OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image ID="Image:0">
            <Pixels ID="Pixels:0" DimensionOrder="XYZCT" Type="uint8" SizeX="8" SizeY="400" SizeZ="2" SizeC="3" SizeT="2">
            <TiffData/></Pixels></Image></OME>""";

    private TiffSamples() {}

    static void writeAll(Path folder) throws IOException {
        write(folder.resolve("stack.ome.tif"), 12, 400, 8, OME);
        write(folder.resolve("stack.tif"), 41, 4, 4, "stack");
        write(folder.resolve("masks.tif"), 1, 140, 200, "masks");
        Path scan = Files.createDirectory(folder.resolve("scan"));
        for (int z = 0; z < 2; z++) {
            write(scan.resolve("cell_c1_z" + z + ".tif"), 1, 4, 4, "plane");
        }
    }

    private static void write(Path file, int pages, int height, int width, String description) throws IOException {
        write(file, new byte[pages * height * width], height, width, description);
    }

    /// Stores planes of 8 bits, a page for each.
    static void write(Path file, byte[] planes, int height, int width, String description) throws IOException {
        int pages = planes.length / (height * width);
        byte[] text = (description + "\0").getBytes(StandardCharsets.UTF_8);
        int pixels = 8 + text.length + text.length % 2;
        int size = height * width;
        ByteBuffer out = ByteBuffer.allocate(pixels + pages * (size + 2 + 8 * 12 + 4));
        out.putInt(0x4d4d002a)
                .putInt(pixels + pages * size)
                .put(text)
                .position(pixels)
                .put(planes);
        for (int page = 0; page < pages; page++) {
            // Each is a tag, a type, a count and a value. A short one lies in the first half of its field.
            int[][] fields = {
                {256, 4, 1, width}, {257, 4, 1, height}, {258, 3, 1, 8 << 16}, {262, 3, 1, 1 << 16},
                {270, 2, text.length, 8}, {273, 4, 1, pixels + page * size}, {278, 4, 1, height}, {279, 4, 1, size}
            };
            out.putShort((short) fields.length);
            for (int[] field : fields) {
                out.putShort((short) field[0])
                        .putShort((short) field[1])
                        .putInt(field[2])
                        .putInt(field[3]);
            }
            out.putInt(page == pages - 1 ? 0 : out.position() + 4);
        }
        Files.write(file, out.array());
    }
}
