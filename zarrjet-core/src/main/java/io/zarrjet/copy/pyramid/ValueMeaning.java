package io.zarrjet.copy.pyramid;

import io.zarrjet.cf.Packing;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What the numbers of a source stand for, as far as that decides how they may be combined.
///
/// @param usual the method that makes up no false value
/// @param obstacle why they cannot be averaged or compared as they are stored, or null
/// @param packing the attributes that every level needs in order to be read like the full one
record ValueMeaning(Downsampling usual, @Nullable String obstacle, Map<String, @Nullable Object> packing) {
    private static final List<String> PACKING =
            List.of("scale_factor", "add_offset", "_FillValue", "missing_value", "_Unsigned");

    static ValueMeaning of(SourceArray array, Map<String, @Nullable Object> attributes, boolean isLabel) {
        Map<String, @Nullable Object> packing = new LinkedHashMap<>(attributes);
        packing.keySet().retainAll(PACKING);
        if (isLabel || Photometric.of(attributes) == Photometric.PALETTE) {
            return new ValueMeaning(Downsampling.MODE, null, packing);
        }
        String obstacle = obstacleIn(array, attributes);
        return new ValueMeaning(obstacle == null ? Downsampling.MEAN : Downsampling.NEAREST, obstacle, packing);
    }

    private static @Nullable String obstacleIn(SourceArray array, Map<String, @Nullable Object> attributes) {
        if (attributes.get("tiff") instanceof Map<?, ?> tags
                && tags.get("gdal_nodata") instanceof String mark
                && !mark.toLowerCase(Locale.ROOT).contains("nan")) {
            return mark.strip() + " marks a missing value";
        }
        Packing packing;
        try {
            packing = packingOf(array, attributes);
        } catch (InvalidMetadataException noNumbers) {
            return null;
        }
        if (!packing.missingValues().isEmpty()) {
            return packing.missingValues().getFirst() + " marks a missing value";
        }
        DataType meant = packing.type();
        return meant.equals(array.type()) ? null : "the values stand for " + meant;
    }

    /// Writers of images name their axes for xarray too, and mean nothing by the fill value 0.
    private static Packing packingOf(SourceArray array, Map<String, @Nullable Object> attributes) {
        return array instanceof SourceArray.InStore(StoredArray stored)
                        && stored.metadata().zarrFormat() == 2
                        && stored.metadata().fill().get() instanceof Number fill
                        && fill.doubleValue() != 0
                ? Packing.ofZarrV2(array.type(), attributes, fill)
                : Packing.of(array.type(), attributes);
    }

    /// A sentence for people if a method gives false values, and else null.
    @Nullable
    String lossBy(Downsampling method) {
        return obstacle != null && (method == Downsampling.MEAN || method == Downsampling.MAX)
                ? obstacle + ", which the " + method.name().toLowerCase(Locale.ROOT)
                        + " does not heed; choose the method nearest"
                : null;
    }
}
