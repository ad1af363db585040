package io.zarrjet.cli.image;

import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;

/// A plane of numbers as a PNG, with a colour bar. The first row is at the top, and NaN is magenta.
///
/// Pixels are set one by one and labels come from [BitmapFont], so it needs no display, font or native library.
public final class PlaneImage {
    /// The most elements along a side. A caller samples a larger plane first.
    public static final int MAX_SIDE = 4096;

    public static final int NAN_COLOUR = 0xff00ff;
    public static final int MARGIN = 12;

    private static final int SMALL_SIDE = 512;
    private static final int BAR_WIDTH = 18;
    private static final int MIN_BAR_HEIGHT = 160;
    private static final int BLACK = 0;
    private static final int WHITE = 0xffffff;

    private final double[] values;
    private final int rows;
    private final int columns;
    private final ColorMap colours;
    public final ColourRange contrast;

    /// @param plane bool, integer, real or complex numbers on two axes. Complex ones are shown by their magnitude.
    /// @param contrast null to choose it from the values
    public PlaneImage(NdArray plane, ColorMap colours, @Nullable ColourRange contrast) {
        long[] shape = plane.shape();
        if (shape.length != 2 || plane.size() == 0 || Math.max(shape[0], shape[1]) > MAX_SIDE) {
            throw new IllegalArgumentException(
                    "a picture needs two axes of 1 to " + MAX_SIDE + " elements, not " + Arrays.toString(shape));
        }
        rows = (int) shape[0];
        columns = (int) shape[1];
        values = magnitudes(plane);
        this.colours = colours;
        this.contrast = contrast != null ? contrast : ColourRange.of(values, colours == ColorMap.DIVERGING);
    }

    public static void requireNumbers(DataType type) {
        switch (type.kind()) {
            case BOOL, INT, UINT, FLOAT, COMPLEX -> {}
            default -> throw new IllegalArgumentException("a picture needs numbers, not " + type);
        }
    }

    /// The numbers in C order, and complex ones by their magnitude.
    public static double[] magnitudes(NdArray plane) {
        double[] numbers = plane.toDoubleArray();
        if (plane.dataType().kind() != DataType.Kind.COMPLEX) {
            return numbers;
        }
        double[] magnitudes = new double[numbers.length / 2];
        Arrays.setAll(magnitudes, i -> Math.hypot(numbers[2 * i], numbers[2 * i + 1]));
        return magnitudes;
    }

    public void writePng(OutputStream out) throws IOException {
        writePng(draw(), out);
    }

    public static void writePng(BufferedImage image, OutputStream out) throws IOException {
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(image, "png", stream);
        }
    }

    private BufferedImage draw() {
        int zoom = Math.max(1, SMALL_SIDE / Math.max(rows, columns));
        int barHeight = Math.max(MIN_BAR_HEIGHT, Math.min(rows * zoom, 2 * SMALL_SIDE));
        boolean anyNan = Arrays.stream(values).anyMatch(Double::isNaN);
        int legendHeight = anyNan ? MARGIN + BAR_WIDTH : 0;
        barHeight = Math.max(MIN_BAR_HEIGHT, barHeight - legendHeight);
        List<String> labels = contrast.labels();
        int barLeft = 2 * MARGIN + columns * zoom;
        int labelLeft = barLeft + BAR_WIDTH + 8;
        int labelWidth =
                BitmapFont.ADVANCE * labels.stream().mapToInt(String::length).reduce(3, Math::max);
        BufferedImage image = new BufferedImage(
                labelLeft + labelWidth + MARGIN,
                2 * MARGIN + Math.max(rows * zoom, barHeight + legendHeight),
                BufferedImage.TYPE_INT_RGB);
        fill(image, 0, 0, image.getWidth(), image.getHeight(), WHITE);
        fill(image, MARGIN - 1, MARGIN - 1, columns * zoom + 2, rows * zoom + 2, BLACK);
        for (int i = 0; i < values.length; i++) {
            int colour = Double.isNaN(values[i]) ? NAN_COLOUR : colours.at(contrast.fraction(values[i]));
            fill(image, MARGIN + i % columns * zoom, MARGIN + i / columns * zoom, zoom, zoom, colour);
        }
        fill(image, barLeft - 1, MARGIN - 1, BAR_WIDTH + 2, barHeight + 2, BLACK);
        for (int y = 0; y < barHeight; y++) {
            fill(image, barLeft, MARGIN + y, BAR_WIDTH, 1, colours.at(1 - y / (barHeight - 1.0)));
        }
        for (int i = 0; i < labels.size(); i++) {
            int y = MARGIN + (barHeight - 1) * (labels.size() - 1 - i) / (labels.size() - 1);
            fill(image, barLeft + BAR_WIDTH, y, 5, 1, BLACK);
            BitmapFont.draw(image, labels.get(i), labelLeft, y);
        }
        if (anyNan) {
            int top = 2 * MARGIN + barHeight;
            fill(image, barLeft, top, BAR_WIDTH, BAR_WIDTH, NAN_COLOUR);
            BitmapFont.draw(image, "NaN", labelLeft, top + BAR_WIDTH / 2);
        }
        return image;
    }

    static void fill(BufferedImage image, int left, int top, int width, int height, int colour) {
        int[] pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
        for (int y = top; y < top + height; y++) {
            int start = y * image.getWidth() + left;
            Arrays.fill(pixels, start, start + width, colour);
        }
    }
}
