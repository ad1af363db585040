package io.zarrjet.serve.page;

import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferInt;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/// Colours one tile. What is missing or outside the array is transparent.
///
/// The request names the colour `map`, and its `layers`: for each, a channel and the values at the map's two ends.
final class TilePainter {
    static final int SIDE = 256;

    /// The map that gives each channel its own colour.
    static final String CHANNELS = "channels";

    /// The map that gives each whole number its own colour.
    static final String LABELS = "labels";

    private static final int OPAQUE = 0xff000000;

    /// A palette has 255 shades, and then one entry for no value.
    private static final int NO_VALUE = 255;

    private final Scene scene;
    private final long[] point;
    private final String map;
    private final double[] layers;
    private final PlaneWindow window;

    TilePainter(Scene scene, PageQuery query) {
        this.scene = scene;
        point = query.point(scene);
        map = query.text("map");
        if (!map.equals(CHANNELS) && !map.equals(LABELS) && !ColorMap.names().contains(map)) {
            throw PageQuery.wrong("map", "the name of a colour map");
        }
        layers = query.numbers("layers");
        boolean known = layers.length % 3 == 0 && layers.length <= 3 * scene.channelCount();
        for (int i = 0; known && i < layers.length; i += 3) {
            known = layers[i] >= 0 && layers[i] < scene.channelCount();
        }
        if (!known || map.equals(LABELS) && layers.length != 3) {
            throw PageQuery.wrong("layers", "a channel, a low value and a high value for each layer");
        }
        window = new PlaneWindow(
                scene,
                new PlaneWindow.Line(query.axis("x", scene), query.number("left"), query.number("dx"), SIDE),
                new PlaneWindow.Line(query.axis("y", scene), query.number("top"), query.number("dy"), SIDE));
    }

    byte[] png() {
        return encode(layers.length != 3 ? blend() : map.equals(LABELS) ? labels() : oneLayer());
    }

    /// With a palette, a PNG has a quarter of the bytes to compress.
    private BufferedImage oneLayer() {
        IndexColorModel model = new IndexColorModel(8, 256, palette(0), 0, true, -1, DataBufferByte.TYPE_BYTE);
        BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_BYTE_INDEXED, model);
        byte[] pixels = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        byte[] shades = shades(0);
        int[] columns = window.columns.places();
        int[] rows = window.rows.places();
        int width = window.columns.elements().length;
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                boolean outside = rows[row] < 0 || columns[column] < 0;
                pixels[row * SIDE + column] = outside ? (byte) NO_VALUE : shades[rows[row] * width + columns[column]];
            }
        }
        return image;
    }

    private BufferedImage blend() {
        int[] colours = new int[window.columns.elements().length * window.rows.elements().length];
        Arrays.fill(colours, layers.length == 0 ? OPAQUE : 0);
        for (int layer = 0; layer < layers.length; layer += 3) {
            int[] palette = palette(layer);
            byte[] shades = shades(layer);
            for (int i = 0; i < shades.length; i++) {
                int added = palette[shades[i] & 0xff];
                colours[i] = added == 0 ? colours[i] : OPAQUE | ColorMap.blend(colours[i], added);
            }
        }
        return spread(colours);
    }

    private BufferedImage labels() {
        NdArray stored = read(0);
        double[] values = scene.physical(stored);
        DataType.Kind kind = scene.storedType().kind();
        // A double would run large numbers together.
        long[] numbers = kind == DataType.Kind.INT || kind == DataType.Kind.UINT
                ? stored.toLongArray()
                : Arrays.stream(values).mapToLong(Math::round).toArray();
        int[] colours = new int[values.length];
        Arrays.setAll(colours, i -> Double.isNaN(values[i]) ? 0 : OPAQUE | ColorMap.ofLabel(numbers[i]));
        return spread(colours);
    }

    /// @param colours one for each element of the window
    private BufferedImage spread(int[] colours) {
        BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_INT_ARGB);
        int width = window.columns.elements().length;
        IntBinaryOperator colourAt = (row, column) -> row < 0 || column < 0 ? 0 : colours[row * width + column];
        Arrays.setAll(
                ((DataBufferInt) image.getRaster().getDataBuffer()).getData(),
                i -> colourAt.applyAsInt(
                        window.rows.places()[i / SIDE], window.columns.places()[i % SIDE]));
        return image;
    }

    private int[] palette(int layer) {
        ColorMap colours = map.equals(CHANNELS)
                ? ColorMap.ofChannel(scene.channels(), (int) layers[layer], scene.channelCount())
                : ColorMap.named(map);
        int[] palette = new int[256];
        Arrays.setAll(palette, shade -> shade == NO_VALUE ? 0 : OPAQUE | colours.at(shade / (NO_VALUE - 1.0)));
        return palette;
    }

    private NdArray read(int layer) {
        long[] through = point.clone();
        if (scene.channelAxis() >= 0) {
            through[scene.channelAxis()] = (long) layers[layer];
        }
        return window.read(through);
    }

    private byte[] shades(int layer) {
        double[] values = scene.physical(read(layer));
        // Halving first keeps the widest ranges from overflowing.
        double low = layers[layer + 1] / 2;
        double scale = (NO_VALUE - 1) / (layers[layer + 2] / 2 - low);
        byte[] shades = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            int shade = Math.clamp((int) ((values[i] / 2 - low) * scale + 0.5), 0, NO_VALUE - 1);
            shades[i] = (byte) (Double.isNaN(values[i]) ? NO_VALUE : shade);
        }
        return shades;
    }

    /// At deflate's fastest level, and through memory: by default ImageIO writes a temporary file.
    private static byte[] encode(BufferedImage image) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("png").next();
        ImageWriteParam fastest = writer.getDefaultWriteParam();
        fastest.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        fastest.setCompressionQuality(0.85f);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(SIDE * SIDE);
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, new IIOImage(image, null, null), fastest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }
}
