package io.zarrjet.cli.figure;

import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.image.ColorMap;
import java.util.List;

/// What the colours of a raster mean.
///
/// @param isExceededBelow whether some value lies below the scale, and so has the colour of its end
public record ColourBar(ColorMap colours, PlotAxis scale, boolean isExceededBelow, boolean isExceededAbove) {
    /// The bar for values that are drawn in a range.
    public static ColourBar of(Caption caption, ColorMap colours, ColourRange range, double[] values, TickRule rule) {
        ValueSpan span = ValueSpan.of(values);
        return new ColourBar(
                colours,
                PlotAxis.between(caption, range.low(), range.high(), rule),
                span.low() < range.low(),
                span.high() > range.high());
    }

    /// A figure of values in these colours. NaN has a colour that none of the map's comes near, and a legend.
    ///
    /// @param values row by row, with a row for each cell of the upright axis
    public Figure figure(Figure.Frame frame, double[] values) {
        int missing = colours.at(1) == 0xffffff ? PlaneImage.NAN_COLOUR : 0xb4b4b4;
        List<Figure.Swatch> legend =
                ValueSpan.of(values).hasMissing() ? List.of(new Figure.Swatch("missing", missing)) : List.of();
        return frame.around(paint(values, missing), true, this, legend);
    }

    /// The values' colours.
    public int[] paint(double[] values, int ofNan) {
        int[] painted = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            painted[i] = Double.isNaN(values[i]) ? ofNan : colours.at(scale.fraction(values[i]));
        }
        return painted;
    }
}
