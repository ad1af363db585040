package io.zarrjet.codec.filter;

import io.zarrjet.codec.Filter;
import io.zarrjet.codec.builtin.Settings;
import io.zarrjet.nd.DataType;

/// Makes the filters from their settings.
public final class Filters {
    private Filters() {}

    /// Makes `delta`, `fixedscaleoffset`, `quantize`, `astype`, `bitround`, `packbits` or `scale_offset`.
    public static Filter of(String id, Settings settings, DataType type, int zarrFormat, boolean bigEndian) {
        return switch (id) {
            case "packbits" -> PackBits.of(settings, type);
            case "bitround" -> BitRound.of(settings, type, bigEndian);
            case "scale_offset" -> ScaleOffset.of(settings, type);
            case "astype" ->
                Cast.of(
                        settings,
                        type,
                        decoded(settings, "decode_dtype", type, zarrFormat),
                        Element.of(settings, "encode_dtype", zarrFormat));
            default -> {
                Element decoded = decoded(settings, "dtype", type, zarrFormat);
                Element encoded = settings.has("astype") ? Element.of(settings, "astype", zarrFormat) : decoded;
                yield switch (id) {
                    case "delta" -> Delta.of(settings, decoded, encoded);
                    case "quantize" -> Quantize.of(settings, type, decoded, encoded);
                    default -> FixedScaleOffset.of(settings, type, decoded, encoded);
                };
            }
        };
    }

    /// Whether a built-in filter's settings make its encoded elements big-endian.
    public static boolean givesBigEndian(Filter filter) {
        return filter instanceof NumberFilter numbers && numbers.encoded.bigEndian();
    }

    /// In Zarr v2 the setting is needed, for only it tells the byte order.
    private static Element decoded(Settings settings, String setting, DataType type, int zarrFormat) {
        return zarrFormat == 2 || settings.has(setting)
                ? Element.of(settings, setting, zarrFormat)
                : Element.of(settings, type);
    }
}
