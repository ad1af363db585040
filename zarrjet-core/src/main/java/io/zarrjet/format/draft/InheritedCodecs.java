package io.zarrjet.format.draft;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.ArrayMetadata;
import java.util.ArrayList;
import java.util.List;

/// Replaces the codecs that a new array cannot take over from its model by ones that lose nothing.
final class InheritedCodecs {
    private InheritedCodecs() {}

    /// Whether a codec cannot be written in a format.
    static boolean isReplaced(CodecSpec codec, int zarrFormat) {
        return Codecs.isPcodec(codec)
                || isOfOtherFormat(codec)
                || codec.name().equals("json2")
                || (zarrFormat == 2 && isOnlyInV3(codec));
    }

    /// The blocks of N5, HDF5 and TIFF are decoded by codecs that only we know.
    private static boolean isOfOtherFormat(CodecSpec codec) {
        return codec.name().startsWith("zarrjet.");
    }

    static boolean isOnlyInV3(CodecSpec codec) {
        return codec.name().equals("scale_offset") || codec.name().equals("cast_value");
    }

    /// The model's chain, without the codecs that are only read.
    static List<CodecSpec> writable(ArrayMetadata model) {
        return writable(model.codecs(), model.zarrFormat());
    }

    private static List<CodecSpec> writable(List<CodecSpec> codecs, int zarrFormat) {
        List<CodecSpec> kept = new ArrayList<>();
        for (int at = 0; at < codecs.size(); at++) {
            CodecSpec codec = codecs.get(at);
            if (Codecs.isPcodec(codec)) {
                if (zarrFormat == 3) {
                    kept.add(CodecList.LITTLE);
                }
                if (codecs.subList(at + 1, codecs.size()).stream().allMatch(CodecSpellings::isChecksum)) {
                    kept.add(CodecChoices.DEFAULT_COMPRESSOR);
                }
            } else if (isOfOtherFormat(codec)) {
                kept.add(CodecChoices.DEFAULT_COMPRESSOR);
            } else if (codec.name().equals(CodecList.SHARDING)) {
                List<CodecSpec> inner = CodecList.specs(codec.configuration().get("codecs"));
                List<CodecSpec> changed = writable(inner, zarrFormat);
                kept.add(changed.equals(inner) ? codec : codec.with("codecs", documents(changed)));
            } else {
                kept.add(codec.name().equals("json2") ? CodecSpec.of("vlen-utf8") : codec);
            }
        }
        return kept;
    }

    private static List<?> documents(List<CodecSpec> codecs) {
        return codecs.stream()
                .map(codec -> Json.of("name", codec.name(), "configuration", codec.configuration()))
                .toList();
    }

    /// Undoing `scale_offset` and doing it again can give a hair less or more than the number that was stored. Any
    /// rounding but to the nearest would make a whole step of that.
    static void roundToNearest(CodecList chain) {
        boolean scaled = false;
        for (CodecList level : chain.levels()) {
            for (int at = 0; at < level.before.size(); at++) {
                CodecSpec codec = level.before.get(at);
                scaled |= codec.name().equals("scale_offset");
                if (scaled
                        && codec.configuration().get("rounding") instanceof String way
                        && way.startsWith("towards")) {
                    level.before.set(at, codec.with("rounding", "nearest-even"));
                }
            }
        }
    }

    /// Version 2 gets the decoded values. Later filters go too, as they were meant for the encoded ones.
    static void dropFiltersOfV3(CodecList chain) {
        if (chain.before.stream().anyMatch(InheritedCodecs::isOnlyInV3)) {
            chain.before.removeIf(codec -> !codec.name().equals(CodecList.TRANSPOSE));
        }
    }
}
