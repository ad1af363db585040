package io.zarrjet.ome.metadata;

import io.zarrjet.io.InvalidMetadataException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What the attributes of an OME-Zarr image say: the same picture at several resolutions.
///
/// ```java
/// Multiscale image = Multiscale.of(group.attributes());
/// ```
///
/// @param name the image's name, or null
/// @param axes one for each dimension of its arrays
/// @param levels from the finest to the coarsest
/// @param channels one for each index of the channel axis, or one for an image without that axis, or none
/// @param method how each level was made from the one before, such as `mean`, or null
/// @param isLabel whether it is a label image, whose pixels are the numbers of objects
public record Multiscale(
        @Nullable String name,
        List<ImageAxis> axes,
        List<ImageLevel> levels,
        List<ImageChannel> channels,
        @Nullable String method,
        boolean isLabel) {
    /// Copies the lists.
    public Multiscale {
        axes = List.copyOf(axes);
        levels = List.copyOf(levels);
        channels = List.copyOf(channels);
    }

    /// Reads the attributes of a group, in any version from 0.1 to 0.5. Of several images in one group, it gives
    /// the first. A transformation that applies to all levels is worked into each.
    ///
    /// @return null if they describe no image
    /// @throws InvalidMetadataException if the description is malformed
    public static @Nullable Multiscale of(Map<String, ? extends @Nullable Object> attributes) {
        List<Multiscale> all = allOf(attributes);
        return all.isEmpty() ? null : all.getFirst();
    }

    /// As [#of], but gives every image of the group.
    public static List<Multiscale> allOf(Map<String, ? extends @Nullable Object> attributes) {
        return MultiscaleReader.read(attributes);
    }

    /// The attributes of the image's group: version 0.4 for Zarr format 2, and 0.5 for format 3. Its arrays need
    /// the [#dimensionNames] in format 3, and the separator `/` in format 2.
    ///
    /// A channel without a colour is white. Channels are left out unless each has a display range.
    ///
    /// @throws IllegalArgumentException if there is no such format, or there are [#faults]
    public Map<String, @Nullable Object> attributes(int zarrFormat) {
        if (zarrFormat != 2 && zarrFormat != 3) {
            throw new IllegalArgumentException("the Zarr format must be 2 or 3, not " + zarrFormat);
        }
        List<String> faults = faults();
        if (!faults.isEmpty()) {
            throw new IllegalArgumentException(String.join("; ", faults));
        }
        return MultiscaleWriter.write(this, zarrFormat);
    }

    /// The names of the axes.
    public List<String> dimensionNames() {
        return axes.stream().map(ImageAxis::name).toList();
    }

    /// The rules of versions 0.4 and 0.5 that the axes and levels break, as sentences.
    public List<String> faults() {
        return MultiscaleRules.faults(this);
    }
}
