package io.zarrjet.fuzz;

import io.zarrjet.cf.Packing;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Search;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Any text as `--where`: it is refused in our own words, or searches every type, and finds the integers that exact
/// arithmetic does.
public final class WhereFuzzer {
    private static final Pattern COMPARISON = Pattern.compile("([<>]=?|[=!]=)([-+.\\deE]+)");
    private static final long[] NUMBERS = {Long.MIN_VALUE, -100, -1, 0, 1, 2, 5, (1L << 53) + 1, Long.MAX_VALUE};
    private static final List<DataType> TYPES = List.of(
            DataType.BOOL,
            DataType.INT8,
            DataType.UINT16,
            DataType.UINT64,
            DataType.FLOAT16,
            DataType.FLOAT32,
            DataType.FLOAT64);
    private static final List<Map<String, ?>> PACKINGS = List.of(
            Map.of("scale_factor", -0.01, "add_offset", 270, "_FillValue", -1),
            Map.of("_Unsigned", "true", "missing_value", 7));

    private WhereFuzzer() {}

    /// The input is the text, in UTF-8.
    public static void fuzzerTestOneInput(byte[] data) {
        isCondition(new String(data, StandardCharsets.UTF_8));
    }

    static boolean isCondition(String text) {
        Criterion criterion;
        try {
            criterion = Criterion.parse(text);
        } catch (IllegalArgumentException refused) {
            if (refused.getClass() != IllegalArgumentException.class) {
                throw refused;
            }
            return false;
        }
        for (DataType type : TYPES) {
            try (NdArray zeros = NdArray.allocate(type, 2)) {
                Search.of(zeros, criterion).count();
            }
        }
        for (Map<String, ?> attributes : PACKINGS) {
            Search.of(NdArray.of(new short[] {-1, 7, 300}), criterion)
                    .withPacking(Packing.of(DataType.INT16, attributes))
                    .count();
        }
        long found = Search.of(NdArray.of(NUMBERS), criterion).count();
        Matcher comparison = COMPARISON.matcher(text);
        if (comparison.matches() && found != count(comparison.group(1), new BigDecimal(comparison.group(2)))) {
            throw new AssertionError(text + " finds " + found + " of " + Arrays.toString(NUMBERS));
        }
        return true;
    }

    private static long count(String operator, BigDecimal edge) {
        return Arrays.stream(NUMBERS)
                .map(number -> BigDecimal.valueOf(number).compareTo(edge))
                .filter(sign ->
                        operator.equals("!=") ? sign != 0 : operator.contains(sign < 0 ? "<" : sign > 0 ? ">" : "="))
                .count();
    }

    public static List<String> seeds() {
        return List.of(
                ">5",
                "<=-0.5",
                "==9007199254740993",
                "!=1e-400",
                ">=1e999999999",
                "-inf:65504.5",
                "2 : 5",
                "nan",
                "!=NaN",
                "==true");
    }
}
