package io.zarrjet.tiff.dialect;

import io.zarrjet.ome.PixelSizes;
import io.zarrjet.ome.metadata.Calibration.PixelSize;
import io.zarrjet.tiff.structure.Page;
import io.zarrjet.tiff.structure.Tag;
import io.zarrjet.tiff.structure.TagDirectory;
import io.zarrjet.tiff.structure.TagValues;
import io.zarrjet.tiff.structure.TiffLosses;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What the tags of a page say besides where its pixels are.
final class PageDetails {
    /// Viewers fetch a node's attributes before they show anything.
    private static final int MAX_KEPT_BYTES = 4 << 20;

    private static final int CENTIMETERS = 3;
    private static final int INCHES = 2;

    /// Dots an inch that programs write when they know none.
    private static final Set<Double> PLACEHOLDERS = Set.of(1.0, 72.0, 96.0);

    private static final Set<Tag> KEPT = EnumSet.of(
            Tag.PHOTOMETRIC,
            Tag.DOCUMENT_NAME,
            Tag.DESCRIPTION,
            Tag.MAKE,
            Tag.MODEL,
            Tag.ORIENTATION,
            Tag.X_RESOLUTION,
            Tag.Y_RESOLUTION,
            Tag.PAGE_NAME,
            Tag.X_POSITION,
            Tag.Y_POSITION,
            Tag.RESOLUTION_UNIT,
            Tag.SOFTWARE,
            Tag.DATE_TIME,
            Tag.ARTIST,
            Tag.COLOR_MAP,
            Tag.EXTRA_SAMPLES,
            Tag.COPYRIGHT,
            Tag.MODEL_PIXEL_SCALE,
            Tag.MODEL_TIEPOINT,
            Tag.MODEL_TRANSFORMATION,
            Tag.GEO_KEY_DIRECTORY,
            Tag.GEO_DOUBLE_PARAMS,
            Tag.GEO_ASCII_PARAMS,
            Tag.GDAL_METADATA,
            Tag.GDAL_NODATA);

    private PageDetails() {}

    /// The descriptive tags by name, in a map that may be changed.
    static Map<String, Object> of(Page page) {
        TagDirectory tags = page.tags();
        Map<String, Object> details = new LinkedHashMap<>();
        for (Tag tag : KEPT) {
            TagValues values = tags.find(tag);
            if (values != null) {
                details.put(
                        tag.name().toLowerCase(Locale.ROOT),
                        valueOf(values, page.file().losses()));
            }
        }
        // JPEG's colours come out as RGB.
        if (page.format().segments().isYcbcrJpeg()) {
            details.put("photometric", 2);
        }
        return details;
    }

    private static Object valueOf(TagValues values, TiffLosses losses) {
        if (values.byteSize() > MAX_KEPT_BYTES) {
            return leftOut(values.byteSize() + " bytes", losses);
        }
        if (values.isText()) {
            return values.text();
        }
        List<?> numbers = values.isInteger()
                ? LongStream.of(values.integers(0, (int) values.count()))
                        .boxed()
                        .toList()
                : LongStream.range(0, values.count())
                        .mapToDouble(values::number)
                        .mapToObj(number -> Double.isFinite(number) ? (Object) number : Double.toString(number))
                        .toList();
        return numbers.size() == 1 ? numbers.getFirst() : numbers;
    }

    /// The text, if an attribute may hold it.
    static String kept(String text, TiffLosses losses) {
        return text.length() > MAX_KEPT_BYTES ? leftOut(text.length() + " characters", losses) : text;
    }

    private static String leftOut(String size, TiffLosses losses) {
        losses.omit("a description or tag of over 4 MiB");
        return "(" + size + ", which are over the limit of 4 MiB, and stay in the TIFF file)";
    }

    /// The size of a pixel in TIFF's own terms, in micrometers, in a map that may be changed.
    static Map<String, PixelSize> pixelSizes(TagDirectory tags) {
        Map<String, PixelSize> sizes = new LinkedHashMap<>();
        double unit = tags.find(Tag.RESOLUTION_UNIT) == null ? INCHES : tags.number(Tag.RESOLUTION_UNIT);
        if ((unit == CENTIMETERS || unit == INCHES) && !PLACEHOLDERS.contains(tags.number(Tag.X_RESOLUTION))) {
            double micrometers = unit == INCHES ? 25_400 : 10_000;
            put(sizes, "y", micrometers / tags.number(Tag.Y_RESOLUTION), "micrometer");
            put(sizes, "x", micrometers / tags.number(Tag.X_RESOLUTION), "micrometer");
        }
        return sizes;
    }

    /// Adds a size, unless it is none.
    static void put(Map<String, PixelSize> sizes, String axis, double size, @Nullable String unit) {
        if (PixelSizes.isValid(size)) {
            sizes.put(axis, new PixelSize(size, unit));
        }
    }

    /// Returns NaN for what is no number. Some programs write a decimal comma.
    static double number(@Nullable String text) {
        try {
            return text == null ? Double.NaN : Double.parseDouble(text.replace(',', '.'));
        } catch (NumberFormatException _) {
            return Double.NaN;
        }
    }
}
