package io.zarrjet.tiff.dialect;

import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.tiff.image.TiffImage;
import io.zarrjet.tiff.image.TiffImage.Axis;
import io.zarrjet.tiff.structure.Tag;
import io.zarrjet.tiff.structure.TagDirectory;
import io.zarrjet.tiff.structure.TagValues;
import io.zarrjet.tiff.structure.TiffFile;
import io.zarrjet.tiff.structure.TiffLosses;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// ImageJ's own tag: a header with the type and number of each kind of item, and then the items. A second tag has
/// their lengths.
final class ImageJExtras {
    private static final int SIGNATURE = 0x494a494a;
    private static final int INFO = 0x696e666f;
    private static final int LABELS = 0x6c61626c;
    private static final int COLOR_TABLES = 0x6c757473;
    private static final int OVERLAY = 0x6f766572;
    private static final int SELECTION = 0x726f6920;
    private static final int RANGES = 0x72616e67;
    private static final int SHADES = 256;

    private final List<String> labels = new ArrayList<>();
    private final List<String> colors = new ArrayList<>();
    private final TiffLosses losses;
    private String info = "";

    ImageJExtras(TagDirectory tags, TiffLosses losses) {
        this.losses = losses;
        TagValues items = tags.find(Tag.IMAGEJ_METADATA);
        TagValues lengths = tags.find(Tag.IMAGEJ_BYTE_COUNTS);
        if (items != null && lengths != null && items.byteSize() <= TagValues.MAX_BYTES) {
            parse(items.bytes(), lengths.integers(0, (int) Math.min(lengths.count(), 2L * TiffFile.MAX_PAGES)));
        }
    }

    /// Stops where the lengths do not fit: the pixels are whole all the same.
    private void parse(ByteBuffer bytes, long[] lengths) {
        if (lengths[0] < Integer.BYTES || lengths[0] > bytes.limit() || bytes.getInt(0) != SIGNATURE) {
            return;
        }
        int at = (int) lengths[0];
        int item = 1;
        for (int entry = Integer.BYTES; entry + Long.BYTES <= lengths[0]; entry += Long.BYTES) {
            for (int left = bytes.getInt(entry + Integer.BYTES); left > 0; left--) {
                if (item == lengths.length || lengths[item] < 0 || lengths[item] > bytes.limit() - at) {
                    return;
                }
                int length = (int) lengths[item++];
                add(bytes.getInt(entry), bytes.slice(at, length).order(bytes.order()));
                at += length;
            }
        }
    }

    private void add(int type, ByteBuffer item) {
        if (type == INFO) {
            info = item.asCharBuffer().toString();
        } else if (type == LABELS) {
            labels.add(item.asCharBuffer().toString().lines().findFirst().orElse(""));
        } else if (type == COLOR_TABLES && item.limit() == 3 * SHADES) {
            byte[] brightest = {item.get(SHADES - 1), item.get(2 * SHADES - 1), item.get(3 * SHADES - 1)};
            colors.add(HexFormat.of().withUpperCase().formatHex(brightest));
        } else {
            losses.omit(
                    switch (type) {
                        case OVERLAY -> "ImageJ's overlays";
                        case SELECTION -> "ImageJ's selection";
                        case RANGES -> "ImageJ's display ranges";
                        default -> "ImageJ's other properties";
                    });
        }
    }

    void addTo(Map<String, Object> details) {
        if (!info.isEmpty()) {
            details.put("imagej_info", PageDetails.kept(info, losses));
        }
        if (!labels.isEmpty()) {
            details.put("imagej_labels", PageDetails.kept(String.join("\n", labels), losses));
        }
    }

    /// Labels belong to planes. They name a channel if all its planes have the same one.
    ///
    /// @param outer the axes that number the planes
    List<ImageChannel> channels(List<Axis> outer, long count) {
        if (count > Math.max(labels.size(), colors.size())) {
            return List.of();
        }
        long[] shape = TiffImage.shapeOf(outer);
        int axis = outer.stream().map(Axis::name).toList().indexOf("c");
        @Nullable String[] names = new String[(int) count];
        if (labels.size() == count) {
            labels.toArray(names);
        } else if (axis >= 0 && shape[axis] == count && labels.size() == Shapes.cappedSize(shape)) {
            for (int plane = 0; plane < labels.size(); plane++) {
                int channel = (int) Shapes.unravel(plane, shape)[axis];
                String label = labels.get(plane);
                names[channel] =
                        Objects.requireNonNullElse(names[channel], label).equals(label) ? label : "";
            }
        }
        List<ImageChannel> channels = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = names[i];
            channels.add(new ImageChannel(
                    name == null || name.isEmpty() ? null : name, i < colors.size() ? colors.get(i) : null));
        }
        return channels;
    }
}
