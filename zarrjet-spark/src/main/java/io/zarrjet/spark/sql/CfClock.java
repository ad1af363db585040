package io.zarrjet.spark.sql;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads CF times: counts with `units` such as `hours since 1990-01-01 06:00`, in a `calendar`.
///
/// @param stepNanos the length of one unit
/// @param originMicros the reference time, from the start of 1970 in the clock's own calendar
/// @param noLeap whether each year has 365 days
record CfClock(long stepNanos, long originMicros, int originNanos, boolean noLeap) {
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final LocalDate GREGORIAN_START = LocalDate.of(1582, 10, 15);
    private static final Pattern UNITS = Pattern.compile("(\\p{L}+) +since +(-?\\d{1,4})(?:-(\\d\\d?)(?:-(\\d\\d?))?)?"
            + "(?:(?:t| +)(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{0,9})\\d*)?)?)?)?"
            + "(?: *(?:z|utc|gmt)| *([+-]?)(\\d\\d?)(?::?(\\d\\d))?)?");

    /// The clock that attributes describe, or null if they are no times, or none that a timestamp can show.
    static @Nullable CfClock of(Map<String, @Nullable Object> attributes) {
        Matcher units = UNITS.matcher(lower(attributes.get("units")));
        String calendar = attributes.get("calendar") == null ? "standard" : lower(attributes.get("calendar"));
        boolean noLeap = calendar.equals("noleap") || calendar.equals("365_day");
        boolean mixed = calendar.equals("standard") || calendar.equals("gregorian");
        if (!units.matches()
                || step(units.group(1)) == 0
                || !(noLeap || mixed || calendar.equals("proleptic_gregorian"))) {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(part(units, 2, 0), part(units, 3, 1), part(units, 4, 1));
            long day = noLeap
                    ? noLeapDay(date)
                    : mixed && date.isBefore(GREGORIAN_START) ? julianDay(date) : date.toEpochDay();
            int sign = "-".equals(units.group(9)) ? -1 : 1;
            int seconds = LocalTime.of(part(units, 5, 0), part(units, 6, 0), part(units, 7, 0))
                            .toSecondOfDay()
                    - ZoneOffset.ofHoursMinutes(sign * part(units, 10, 0), sign * part(units, 11, 0))
                            .getTotalSeconds();
            int nanos = units.group(8) == null ? 0 : Integer.parseInt((units.group(8) + "000000000").substring(0, 9));
            long micros = day * DAY_MICROS + seconds * 1_000_000L + nanos / 1000;
            return new CfClock(step(units.group(1)), micros, nanos % 1000, noLeap);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static String lower(@Nullable Object text) {
        return String.valueOf(text).strip().toLowerCase(Locale.ROOT);
    }

    private static int part(Matcher units, int group, int otherwise) {
        return units.group(group) == null ? otherwise : Integer.parseInt(units.group(group));
    }

    private static long step(String unit) {
        return switch (unit) {
            case "weeks", "week" -> 7 * 1000 * DAY_MICROS;
            case "days", "day", "d" -> 1000 * DAY_MICROS;
            case "hours", "hour", "hrs", "hr", "h" -> 3_600_000_000_000L;
            case "minutes", "minute", "mins", "min" -> 60_000_000_000L;
            case "seconds", "second", "secs", "sec", "s" -> 1_000_000_000L;
            case "milliseconds", "millisecond", "msecs", "msec", "ms" -> 1_000_000L;
            case "microseconds", "microsecond", "us" -> 1000L;
            case "nanoseconds", "nanosecond", "ns" -> 1L;
            default -> 0;
        };
    }

    private static long noLeapDay(LocalDate date) {
        return 365L * (date.getYear() - 1970) + date.withYear(1970).toEpochDay();
    }

    /// The standard calendar is the Julian one before 1582, which keeps the leap days of the centuries.
    private static long julianDay(LocalDate date) {
        int year = date.getYear() - (date.getMonthValue() <= 2 ? 1 : 0);
        return date.toEpochDay() + Math.floorDiv(year, 100) - Math.floorDiv(year, 400) - 2;
    }

    /// Microseconds since 1970, rounded down.
    long micros(long count) {
        return withOrigin(
                stepNanos == 1
                        ? Math.floorDiv(Math.addExact(count, originNanos), 1000)
                        : Math.multiplyExact(count, stepNanos / 1000));
    }

    /// Microseconds since 1970, rounded to the nearest. The whole units are kept apart, so that they lose no
    /// digits.
    long micros(double count) {
        if (!(Math.abs(count) < 0x1p63)) {
            throw new ArithmeticException("overflow");
        }
        if (stepNanos == 1) {
            return micros(Math.round(count));
        }
        long step = stepNanos / 1000;
        double whole = Math.floor(count);
        return withOrigin(
                Math.addExact(Math.multiplyExact((long) whole, step), Math.round((count - whole) * (double) step)));
    }

    private long withOrigin(long elapsed) {
        long micros = Math.addExact(originMicros, elapsed);
        if (!noLeap) {
            return micros;
        }
        long day = Math.floorDiv(micros, DAY_MICROS);
        LocalDate date = LocalDate.ofEpochDay(Math.floorMod(day, 365)).plusYears(Math.floorDiv(day, 365));
        return Math.addExact(Math.multiplyExact(date.toEpochDay(), DAY_MICROS), Math.floorMod(micros, DAY_MICROS));
    }
}
