package io.zarrjet.cli.view;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.figure.Figure;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.Sources;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.OmeImage;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.ome.metadata.ImageLevel;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Finds out what a location holds, and makes the figure of that.
public final class Subjects {
    /// The usual names of an image's levels. Only for these is the group above looked at.
    private static final Pattern LEVEL = Pattern.compile("(.+)/((?:s|scale)?[0-9]{1,2})/?");

    private Subjects() {}

    public static Figure figure(Invocation call) {
        if (call.has(FigureFlags.OVER) && !call.has(FigureFlags.PROJECT)) {
            throw new IllegalArgumentException("--over needs --project max, mean or min");
        }
        Variable opened;
        try {
            opened = Variable.open(call.operand(0), call.options());
        } catch (NodeNotFoundException notAnArray) {
            return ofGroup(call, notAnArray);
        }
        try (Variable whole = opened) {
            PlaneImage.requireNumbers(whole.source().values().dataType());
            if (call.has(FigureFlags.LEVEL)) {
                throw new IllegalArgumentException("--level needs an OME-Zarr image, and this is an array");
            }
            Matcher path = LEVEL.matcher(call.operand(0));
            try (OmeImage image = path.matches() ? imageAt(call, path.group(1)) : null) {
                List<String> levels = image == null
                        ? List.of()
                        : image.metadata().levels().stream()
                                .map(ImageLevel::path)
                                .toList();
                if (image != null && levels.contains(path.group(2))) {
                    String name = lastName(whole.location().replaceFirst("/[^/]+/?$", ""));
                    return new FigureReader(
                                    call, new ImageLevels(call, image, name).only(levels.indexOf(path.group(2))))
                            .read();
                }
            }
            Figure figure = new FigureReader(call, ofArray(call, whole)).read();
            call.warn(whole.warnings());
            return figure;
        }
    }

    private static @Nullable OmeImage imageAt(Invocation call, String location) {
        try {
            return OmeImage.open(location, call.options());
        } catch (ZarrException _) {
            // Then the array stands alone.
            return null;
        }
    }

    private static Figure ofGroup(Invocation call, NodeNotFoundException notAnArray) {
        try (OpenedSource source = Sources.open(call.operand(0), call.options())) {
            Map<String, ? extends @Nullable Object> attributes = source.root().attributes();
            OmeImage image;
            try {
                image = OmeImage.of(source, "");
            } catch (NodeNotFoundException notAnImage) {
                // That of a plate or a well names an image in it.
                boolean holdsImages = List.of("ome", "plate", "well", "bioformats2raw.layout").stream()
                        .anyMatch(attributes::containsKey);
                throw holdsImages && source.root() instanceof SourceNode.Group ? notAnImage : notAnArray;
            }
            return new FigureReader(call, new ImageLevels(call, image, lastName(source.location())).fitting()).read();
        }
    }

    private static Subject ofArray(Invocation call, Variable whole) {
        String title = FigureOutput.title(call, AxisMeaning.nameOf(whole, lastName(whole.location())));
        boolean isLabel = call.has(FigureFlags.LABELS) || whole.attributes().containsKey("flag_values");
        Subject image = ImageVariables.ofArray(whole, title, isLabel);
        Subject subject = image != null ? image : new Subject(whole, title, null, isLabel, "");
        return subject.withVariable(
                SelectionFlags.select(call, subject.variable()).decoded());
    }

    private static String lastName(String location) {
        String path = location.replaceFirst("\\?.*", "").replaceFirst("/+$", "");
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
