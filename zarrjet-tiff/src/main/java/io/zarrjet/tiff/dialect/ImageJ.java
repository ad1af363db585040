package io.zarrjet.tiff.dialect;

import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.ome.PixelSizes;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.Calibration.PixelSize;
import io.zarrjet.tiff.image.Planes;
import io.zarrjet.tiff.image.TiffImage;
import io.zarrjet.tiff.image.TiffImage.Axis;
import io.zarrjet.tiff.structure.Page;
import io.zarrjet.tiff.structure.Tag;
import io.zarrjet.tiff.structure.TagDirectory;
import io.zarrjet.tiff.structure.TiffFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// ImageJ's stacks and hyperstacks. The description has lines such as `slices=20`. ImageJ itself writes the first
/// directory, all planes in one run, and then the other directories, or none of them if the file is over 4 GiB.
final class ImageJ {
    private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");
    private static final Map<Character, String> COUNTS = Map.of('c', "channels", 'z', "slices", 't', "frames");

    private final Map<String, String> settings = new HashMap<>();
    private final TiffFile file;
    private final Page first;
    private final TagDirectory tags;

    private ImageJ(TiffFile file, String description) {
        this.file = file;
        first = file.first();
        tags = first.tags();
        description
                .lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> settings.put(pair[0].strip(), pair[1].strip()));
    }

    /// Returns null if the description does not fit the pages, as when another program took some of them.
    static @Nullable Contents of(TiffFile file, String description) {
        return new ImageJ(file, description).contents();
    }

    private @Nullable Contents contents() {
        List<Axis> outer = outerAxes();
        long count = Shapes.cappedSize(TiffImage.shapeOf(outer));
        // Axes that would leave some of the images out do not count.
        if (count == 1 || count < count("images") / first.format().pixels().samples()) {
            count = count("images") == 1 || (first.format().pixels().samples() > 1 && tags.next() != 0)
                    ? file.pages().size()
                    : count("images");
            outer = List.of(new Axis("z", count));
        }
        Planes planes =
                isOneRun(count) ? PlainTiff.run(first, count) : file.pages().size() == count ? file::page : null;
        if (planes == null) {
            file.losses()
                    .warn(
                            file.location(),
                            "ImageJ's description counts " + count + " planes, but the file has "
                                    + file.pages().size() + ", so its axes and spacing are not used");
            return null;
        }
        ImageJExtras extras = new ImageJExtras(tags, file.losses());
        Map<String, Object> details = PageDetails.of(first);
        extras.addTo(details);
        Calibration calibration = new Calibration(pixelSizes(outer), extras.channels(outer, count("channels")));
        return Contents.of("ImageJ TIFF", TiffImage.of(outer, first, planes, calibration, details));
    }

    private List<Axis> outerAxes() {
        String order =
                settings.getOrDefault("order", "").toLowerCase(Locale.ROOT).replace("xy", "");
        // Bio-Formats counts the samples of a pixel as channels.
        boolean samples = count("channels") == first.format().pixels().samples()
                && count("images") != count("channels") * count("slices") * count("frames");
        samples |= first.format().pixels().planar()
                && count("channels") == first.format().pixels().samples();
        List<Axis> outer = new ArrayList<>();
        for (char letter : (order.matches("czt|ctz|zct|ztc|tcz|tzc") ? order : "czt").toCharArray()) {
            long extent = letter == 'c' && samples ? 1 : count(COUNTS.getOrDefault(letter, ""));
            outer.addFirst(new Axis(String.valueOf(letter), extent));
        }
        return outer;
    }

    private long count(String name) {
        double count = PageDetails.number(settings.get(name));
        return count >= 1 ? (long) count : 1;
    }

    /// Then no more than two directories are read.
    private boolean isOneRun(long count) {
        if (count == 1 || !first.isOneRun()) {
            return false;
        }
        long start = first.run().offset();
        long bytes = first.format().byteSize();
        if (tags.next() == 0) {
            return tags.position() < start;
        }
        if (tags.next() - start < Shapes.cappedProduct(count, bytes)) {
            return false;
        }
        // This names a truncated file better than its lost directories do.
        PlainTiff.run(first, count);
        Page second = file.page(1);
        return second != null && second.isOneRun() && second.run().offset() == start + bytes;
    }

    private Map<String, PixelSize> pixelSizes(List<Axis> outer) {
        Map<String, PixelSize> sizes = new LinkedHashMap<>();
        String unit = unit("unit", null);
        PageDetails.put(sizes, "t", PageDetails.number(settings.get("finterval")), unit("tunit", "second"));
        // ImageJ leaves a spacing of 1 out.
        boolean slices = unit != null && outer.stream().anyMatch(axis -> "z".equals(axis.name()) && axis.extent() > 1);
        PageDetails.put(
                sizes,
                "z",
                PageDetails.number(settings.getOrDefault("spacing", slices ? "1" : "")),
                unit("zunit", unit));
        sizes.putAll(PageDetails.pixelSizes(tags));
        if (unit != null
                || (!sizes.containsKey("x")
                        && tags.number(Tag.RESOLUTION_UNIT) == 1
                        && tags.number(Tag.X_RESOLUTION) != 1)) {
            PageDetails.put(sizes, "y", 1 / tags.number(Tag.Y_RESOLUTION), unit("yunit", unit));
            PageDetails.put(sizes, "x", 1 / tags.number(Tag.X_RESOLUTION), unit);
        }
        return sizes;
    }

    /// What is not ASCII is escaped as in Java.
    private @Nullable String unit(String name, @Nullable String fallback) {
        String given = settings.get(name);
        return given == null
                ? fallback
                : PixelSizes.unitOf(ESCAPE.matcher(given)
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                Character.toString(HexFormat.fromHexDigits(escape.group(1))))));
    }
}
