package io.zarrjet.tiff.dialect;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.ome.PixelSizes;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.Calibration.PixelSize;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.tiff.image.TiffImage.Axis;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/// What an OME-XML document says about its images' pixels. It is streamed, and may have no document type, and so no
/// entity.
final class OmeXml {
    private static final Pattern ROOT = Pattern.compile("<(\\w+:)?OME[\\s>/]");
    private static final int MAX_PROLOG = 1 << 14;

    /// Those that have planes in TIFF files.
    final List<Image> images = new ArrayList<>();

    /// That of the file which holds the document.
    @Nullable
    String uuid;

    /// The file that holds the real document, if this one only points there.
    @Nullable
    String metadataFile;

    private final XMLStreamReader reader;

    /// @param outer `t`, `c` and `z`, the slowest first. The extent of `c` counts each sample of a pixel.
    record Image(
            @Nullable String name,
            List<Axis> outer,
            long height,
            long width,
            Calibration calibration,
            List<PageRun> runs) {}

    /// Consecutive planes that are consecutive pages of one file.
    ///
    /// @param start the first plane's index on each outer axis
    /// @param count `Long.MAX_VALUE` if it is not given
    record PageRun(
            long[] start,
            long page,
            long count,
            @Nullable String fileName,
            @Nullable String uuid) {}

    private OmeXml(XMLStreamReader reader) {
        this.reader = reader;
    }

    static boolean isOme(String text) {
        return withoutMark(text).startsWith("<")
                && ROOT.matcher(text)
                        .region(0, Math.min(text.length(), MAX_PROLOG))
                        .find();
    }

    private static String withoutMark(String text) {
        return (text.startsWith("\ufeff") ? text.substring(1) : text).stripLeading();
    }

    /// @param location names the document in errors
    static OmeXml parse(String text, String location) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // The JDK counts each "&amp;" against these, and there are no entities that could grow.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        try {
            OmeXml document = new OmeXml(factory.createXMLStreamReader(new StringReader(withoutMark(text))));
            document.readRoot();
            return document;
        } catch (XMLStreamException e) {
            throw invalid(String.valueOf(e.getMessage()).replaceAll("\\s+", " "))
                    .at(location);
        } catch (MissingResourceException _) {
            // The JDK lacks the message for a forbidden character in a document type.
            throw hasDoctype().at(location);
        } catch (ZarrException e) {
            throw e.at(location);
        }
    }

    static ZarrException invalid(String problem) {
        return new InvalidMetadataException("the OME-XML is invalid: " + problem);
    }

    private static ZarrException hasDoctype() {
        return invalid("it has a DOCTYPE, which could bring in other files");
    }

    private void readRoot() throws XMLStreamException {
        nextChild();
        uuid = attribute("UUID");
        while (nextChild()) {
            if (is("Image")) {
                readImage();
            } else {
                metadataFile = is("BinaryOnly") ? attribute("MetadataFile") : metadataFile;
                skip();
            }
        }
    }

    private void readImage() throws XMLStreamException {
        String name = attribute("Name");
        while (nextChild()) {
            if (is("Pixels")) {
                readPixels(name);
            } else {
                skip();
            }
        }
    }

    private void readPixels(@Nullable String name) throws XMLStreamException {
        String order = Objects.requireNonNullElse(attribute("DimensionOrder"), "missing");
        if (!order.matches("XY(ZCT|ZTC|CZT|CTZ|TZC|TCZ)")) {
            throw invalid("DimensionOrder is " + order);
        }
        List<String> letters = List.of(order.substring(2).split("")).reversed();
        List<Axis> outer = letters.stream()
                .map(letter -> new Axis(letter.toLowerCase(Locale.ROOT), integer("Size" + letter, 1, 0)))
                .toList();
        long height = integer("SizeY", 1, 0);
        long width = integer("SizeX", 1, 0);
        Map<String, PixelSize> sizes = new LinkedHashMap<>();
        addSize(sizes, "t", "TimeIncrement", "s");
        for (String axis : List.of("z", "y", "x")) {
            addSize(sizes, axis, "PhysicalSize" + axis.toUpperCase(Locale.ROOT), "um");
        }
        List<ImageChannel> channels = new ArrayList<>();
        List<PageRun> runs = new ArrayList<>();
        while (nextChild()) {
            if (is("TiffData")) {
                runs.add(readRun(letters));
                continue;
            }
            if (is("Channel")) {
                channels.add(new ImageChannel(attribute("Name"), color()));
            }
            skip();
        }
        if (!runs.isEmpty()) {
            images.add(new Image(name, outer, height, width, new Calibration(sizes, channels), runs));
        }
    }

    private PageRun readRun(List<String> letters) throws XMLStreamException {
        long[] start = letters.stream()
                .mapToLong(letter -> integer("First" + letter, 0, 0))
                .toArray();
        long page = integer("IFD", 0, 0);
        long count = integer("PlaneCount", 0, integer("NumPlanes", 0, attribute("IFD") == null ? Long.MAX_VALUE : 1));
        String fileName = null;
        String id = null;
        while (nextChild()) {
            if (is("UUID")) {
                fileName = attribute("FileName");
                id = reader.getElementText().strip();
            } else {
                skip();
            }
        }
        return new PageRun(start, page, count, fileName, id);
    }

    private void addSize(Map<String, PixelSize> sizes, String axis, String name, String usualUnit) {
        String unit = Objects.requireNonNullElse(attribute(name + "Unit"), usualUnit);
        PageDetails.put(sizes, axis, PageDetails.number(attribute(name)), PixelSizes.unitOf(unit));
    }

    /// Red, green, blue and opacity, as a number of 32 bits.
    private @Nullable String color() {
        double color = PageDetails.number(attribute("Color"));
        return Double.isNaN(color) ? null : HexFormat.of().withUpperCase().toHexDigits((long) color >> Byte.SIZE, 6);
    }

    private long integer(String name, long min, long fallback) {
        String text = attribute(name);
        long value = text == null ? fallback : text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
        if (value < min) {
            throw invalid(name + " is " + (text == null ? "missing" : text));
        }
        return value;
    }

    private @Nullable String attribute(String name) {
        String value = reader.getAttributeValue(null, name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    private boolean is(String element) {
        return reader.getLocalName().equals(element);
    }

    /// Moves to the next element in the current one, or to its end.
    private boolean nextChild() throws XMLStreamException {
        while (true) {
            int event = reader.next();
            if (event == XMLStreamConstants.DTD) {
                throw hasDoctype();
            }
            if (event == XMLStreamConstants.START_ELEMENT || event == XMLStreamConstants.END_ELEMENT) {
                return event == XMLStreamConstants.START_ELEMENT;
            }
        }
    }

    private void skip() throws XMLStreamException {
        for (int depth = 1; depth > 0; ) {
            depth += nextChild() ? 1 : -1;
        }
    }
}
