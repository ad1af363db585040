package io.zarrjet.examples;

import io.zarrjet.compute.Aggregation;
import io.zarrjet.compute.Reduce;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.image.OmeImage;

/// Turns a TIFF stack into an OME-Zarr pyramid, and makes a second pyramid of the brightest value along z. Neither
/// step holds the stack in memory.
public final class StackProjection {
    private StackProjection() {}

    /// Stores a stack at several resolutions.
    ///
    /// @param stack a TIFF file, or a folder with one for each plane
    /// @param spacing from one plane to the next, in micrometres
    /// @param pixel the width of a pixel, in micrometres
    public static void pyramid(String stack, double spacing, double pixel, String destination) {
        try (ZarrCopy copy = ZarrCopy.open(stack, destination, image(spacing, pixel, pixel))) {
            copy.run();
            copy.warnings().forEach(System.err::println);
        }
    }

    /// Stores the maximum along z of an image's finest level. Time and channels stay as they are.
    public static void project(String pyramid, double pixel, String destination) {
        try (OmeImage image = OmeImage.open(pyramid)) {
            Reduce.of(image.level(0))
                    .over("z")
                    .to(Aggregation.MAX)
                    .save(destination, image(pixel, pixel))
                    .forEach(System.err::println);
        }
    }

    private static CopyOptions image(double... micrometres) {
        return CopyOptions.defaults()
                .withPyramid(PyramidOptions.defaults().withScale(micrometres).withUnit("micrometer"));
    }

    /// Takes a stack, the spacing of its planes and the width of its pixels in micrometres, and two destinations.
    public static void main(String[] args) {
        if (args.length != 5) {
            System.err.println("usage: StackProjection STACK SPACING PIXEL PYRAMID PROJECTION");
            System.exit(2);
        }
        double pixel = Double.parseDouble(args[2]);
        pyramid(args[0], Double.parseDouble(args[1]), pixel, args[3]);
        project(args[3], pixel, args[4]);
    }
}
