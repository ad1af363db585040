package io.zarrjet.cli.view;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.figure.Caption;
import io.zarrjet.cli.figure.ColourBar;
import io.zarrjet.cli.figure.Figure;
import io.zarrjet.cli.figure.NumberTicks;
import io.zarrjet.cli.figure.ValueSpan;
import io.zarrjet.cli.image.ColourFlags;
import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.ome.metadata.ImageChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Colours the planes of a subject: one by a colour map, several channels by blending, or labels each by itself.
final class PlaneColours {
    private final Invocation call;
    private final Subject subject;
    /// The selected channels of the whole image. There are none unless each plane is of one channel.
    private final int[] channels;

    private final int channelCount;

    /// @param blends whether the channel axis is kept for blending
    PlaneColours(Invocation call, Subject subject, boolean blends) {
        this.call = call;
        this.subject = subject;
        Subject.Image image = subject.image();
        Variable variable = subject.variable();
        int axis = image == null || image.channelAxis() == null
                ? -1
                : variable.source().dimensionNames().indexOf(image.channelAxis());
        channelCount = axis < 0
                ? 1
                : (int) Math.min(Integer.MAX_VALUE, variable.source().values().shape()[axis]);
        if (axis < 0) {
            channels = new int[image == null ? 0 : 1];
        } else {
            SourcePositions positions = new SourcePositions(variable);
            channels = blends || positions.isDropped(axis)
                    ? Arrays.stream(positions.along(axis))
                            .mapToInt(each -> (int) each)
                            .toArray()
                    : new int[0];
        }
        if (call.has(ColourFlags.MAP) && (blends || subject.isLabel())) {
            throw new IllegalArgumentException(
                    blends
                            ? "--colormap needs one channel; select it with --sel or --slice"
                            : "labels have their own colours, so leave out --colormap");
        }
    }

    /// What the values are.
    Caption caption() {
        Variable variable = subject.variable();
        Subject.Image image = subject.image();
        ImageChannel only = channels.length == 1 ? described(channels[0]) : null;
        String name = image != null
                ? only != null && only.name() != null ? image.name(channels[0]) : "intensity"
                : variable.name().isEmpty() || variable.name().contains(".") ? "value" : variable.name();
        boolean complex = variable.source().values().dataType().kind() == DataType.Kind.COMPLEX;
        return Caption.of(complex ? "|" + name + "|" : name, AxisMeaning.text(variable, "units"));
    }

    private @Nullable ImageChannel described(int channel) {
        Subject.Image image = subject.image();
        return image != null && channel < image.channels().size()
                ? image.channels().get(channel)
                : null;
    }

    private ColorMap mapOf(int channel) {
        Subject.Image image = subject.image();
        return ColorMap.ofChannel(image == null ? List.of() : image.channels(), channel, channelCount);
    }

    private String nameOf(int channel) {
        Subject.Image image = subject.image();
        return image == null ? "" : image.name(channel);
    }

    /// The channels, in colours that are dark enough for a white page.
    List<Figure.Swatch> ofCurves() {
        return Arrays.stream(channels)
                .mapToObj(channel ->
                        new Figure.Swatch(nameOf(channel), mapOf(channel).at(0.72)))
                .toList();
    }

    /// @param planes with a row for each cell of the upright axis. If channels are blended, their axis comes first.
    Figure figure(Figure.Frame frame, NdArray planes) {
        if (subject.isLabel()) {
            return CategoryColours.figure(frame, planes, subject);
        }
        if (planes.rank() == 3) {
            return blended(frame, planes);
        }
        double[] values = PlaneImage.magnitudes(planes);
        ColorMap map = ColourFlags.chosen(call, channels.length == 1 ? mapOf(channels[0]) : ColorMap.VIRIDIS);
        ColourRange range = range(channels.length == 1 ? described(channels[0]) : null, values, map);
        if (range.low() == range.high() && channels.length == 1) {
            // An empty plane of an image is dark.
            range = new ColourRange(range.low(), range.low() + 1);
        }
        boolean whole = range.high() - range.low() >= 1;
        return ColourBar.of(
                        caption(),
                        map,
                        range,
                        values,
                        whole ? ValueSpan.of(values).ticks() : NumberTicks.REAL)
                .figure(frame, values);
    }

    private ColourRange range(@Nullable ImageChannel channel, double[] values, ColorMap map) {
        if (call.has(ColourRange.OPTION)) {
            return call.require(ColourRange.OPTION);
        }
        ImageChannel.DisplayRange window = channel == null ? null : channel.range();
        return window != null
                        && window.start() < window.end()
                        && Double.isFinite(window.end() - window.start())
                        && map != ColorMap.DIVERGING
                ? new ColourRange(window.start(), window.end())
                : ColourRange.of(values, map == ColorMap.DIVERGING);
    }

    private Figure blended(Figure.Frame frame, NdArray planes) {
        int[] colours = new int[(int) (planes.size() / channels.length)];
        List<Figure.Swatch> legend = new ArrayList<>();
        for (int i = 0; i < channels.length; i++) {
            double[] values = PlaneImage.magnitudes(planes.view(Selection.of(Index.at(i))));
            ColorMap map = mapOf(channels[i]);
            ColourRange range = range(described(channels[i]), values, map);
            // A channel that is empty here must not tint the others.
            for (int pixel = 0; range.low() < range.high() && pixel < colours.length; pixel++) {
                colours[pixel] = ColorMap.blend(colours[pixel], map.at(range.fraction(values[pixel])));
            }
            legend.add(new Figure.Swatch(
                    nameOf(channels[i]) + " (" + NumberTicks.brief(range.low(), 5) + " to "
                            + NumberTicks.brief(range.high(), 5) + ")",
                    map.at(1)));
        }
        return frame.around(colours, true, null, legend);
    }
}
