package io.zarrjet.cf.xarray;

import io.zarrjet.cf.Packing;
import io.zarrjet.nd.DataType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// xarray stores a missing time or duration as the least int64, and no attribute says so.
public final class MissingTimes {
    /// The stored number.
    public static final long MARK = Long.MIN_VALUE;

    private MissingTimes() {}

    /// Whether an array's numbers could hold the [#MARK], if they are times.
    public static boolean suit(Packing packing) {
        return packing.isIdentity() && packing.type().equals(DataType.INT64);
    }

    /// Whether an array's own attributes say that it holds times or durations, also in units that give no dates.
    public static boolean areDeclared(Map<String, ? extends @Nullable Object> attributes) {
        return String.valueOf(attributes.get("units")).contains(" since ")
                || String.valueOf(attributes.get("dtype")).startsWith("timedelta64");
    }
}
