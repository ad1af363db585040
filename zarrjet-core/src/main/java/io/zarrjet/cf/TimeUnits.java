package io.zarrjet.cf;

import static io.zarrjet.cf.CfDate.DAY_NANOS;

import io.zarrjet.io.InvalidMetadataException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// How numbers count time: `units` such as `hours since 1990-01-01 06:00`, in a `calendar`. Immutable.
///
/// Two are equal if they give the same dates, however they are spelled. To move a time to another epoch, take
/// `target.count(source.date(number))`.
public final class TimeUnits {
    private static final Pattern UNITS = Pattern.compile("([a-z_]+)\\s+since\\s+(.{1,80})");
    private static final long SECOND = 1_000_000_000L;

    private final String unit;
    private final long stepNanos;
    private final CfDate epoch;
    private final long firstDay;

    private TimeUnits(String unit, CfDate epoch) {
        this.unit = plural(unit);
        this.epoch = epoch;
        stepNanos = stepNanos(this.unit, epoch.calendar());
        firstDay = epoch.epochDay();
    }

    /// Counts a unit, such as `hours`, from an epoch.
    ///
    /// @throws DateTimeException if the unit is unknown, or has no fixed length in the epoch's calendar
    public static TimeUnits of(String unit, CfDate epoch) {
        return new TimeUnits(unit.toLowerCase(Locale.ROOT), epoch);
    }

    /// What the attributes `units` and `calendar` say, or null unless the units read `UNIT since DATE`. The
    /// calendar `none` gives null too.
    ///
    /// @throws InvalidMetadataException if the unit, the date or the calendar is not understood
    public static @Nullable TimeUnits of(Map<String, ? extends @Nullable Object> attributes) {
        if (!(attributes.get("units") instanceof String text) || text.length() > 200) {
            return null;
        }
        // Fortran pads with blanks, and C leaves its terminator.
        Matcher units = UNITS.matcher(text.trim().toLowerCase(Locale.ROOT));
        Object given = attributes.get("calendar");
        String name = given == null ? "standard" : given.toString().trim();
        if (!units.matches() || name.equalsIgnoreCase("none")) {
            return null;
        }
        CfCalendar calendar = CfCalendar.named(name);
        if (calendar == null) {
            throw new InvalidMetadataException("the calendar \"" + name + "\" is none of CF's");
        }
        try {
            ReferenceTime time = ReferenceTime.parse(units.group(2));
            if (time == null) {
                throw new DateTimeException("the date is not understood, or can be read in several ways");
            }
            long day = calendar.epochDay(time.year(), time.month(), time.day());
            return new TimeUnits(units.group(1), at(calendar, day, time.seconds() * SECOND + time.nanos()));
        } catch (DateTimeException e) {
            throw new InvalidMetadataException("the units \"" + text.trim() + "\" give no dates: " + e.getMessage(), e);
        }
    }

    private static String plural(String unit) {
        return switch (unit) {
            case "d" -> "days";
            case "hrs", "hr", "h" -> "hours";
            case "mins", "min" -> "minutes";
            case "secs", "sec", "s" -> "seconds";
            case "millisecs", "millisec", "msecs", "msec", "ms" -> "milliseconds";
            case "microsecs", "microsec", "us" -> "microseconds";
            case "ns" -> "nanoseconds";
            default -> unit.endsWith("s") ? unit : unit + "s";
        };
    }

    private static long stepNanos(String unit, CfCalendar calendar) {
        long step = switch (unit) {
            case "common_years" -> calendar == CfCalendar.NO_LEAP ? 365 * DAY_NANOS : 0;
            case "months" -> calendar == CfCalendar.DAY_360 ? 30 * DAY_NANOS : 0;
            case "years" -> 0;
            case "weeks" -> 7 * DAY_NANOS;
            case "days" -> DAY_NANOS;
            case "hours" -> 3600 * SECOND;
            case "minutes" -> 60 * SECOND;
            case "seconds" -> SECOND;
            case "milliseconds" -> 1_000_000;
            case "microseconds" -> 1000;
            case "nanoseconds" -> 1;
            default -> throw new DateTimeException(unit + " are no unit of time");
        };
        if (step == 0) {
            throw new DateTimeException(unit + " have no agreed length in the calendar " + calendar);
        }
        return step;
    }

    private static CfDate at(CfCalendar calendar, long day, long nanos) {
        return calendar.at(Math.addExact(day, Math.floorDiv(nanos, DAY_NANOS)), Math.floorMod(nanos, DAY_NANOS));
    }

    /// The calendar of the dates.
    public CfCalendar calendar() {
        return epoch.calendar();
    }

    /// The date that 0 stands for.
    public CfDate epoch() {
        return epoch;
    }

    /// The length of one unit.
    public Duration step() {
        return Duration.ofNanos(stepNanos);
    }

    /// The date of a count, exactly.
    ///
    /// @throws DateTimeException if its year has more than nine digits
    public CfDate date(long count) {
        return date(count, 0);
    }

    /// The date of a real count, to the nearest microsecond, as in cftime: unless the unit is shorter than a
    /// second, a time less than a microsecond from a whole second is that second.
    ///
    /// @throws DateTimeException if the count is not finite, or its year has more than nine digits
    public CfDate date(double count) {
        if (!(Math.abs(count) < 0x1p63)) {
            throw new DateTimeException(count + " " + this + " is no date");
        }
        if (stepNanos == 1) {
            return date(Math.round(count), 0);
        }
        // The whole units are kept apart, so that they lose no digits.
        double whole = Math.floor(count);
        double micros = (count - whole) * (stepNanos / 1000.0);
        double second = Math.rint(micros / 1e6) * 1e6;
        boolean snaps = stepNanos >= SECOND && Math.abs(micros - second) < 1;
        return date((long) whole, 1000 * (long) Math.rint(snaps ? second : micros));
    }

    private CfDate date(long count, long moreNanos) {
        try {
            long perDay = Math.max(1, DAY_NANOS / stepNanos);
            long days = Math.multiplyExact(Math.floorDiv(count, perDay), Math.max(1, stepNanos / DAY_NANOS));
            long nanos = epoch.nanoOfDay() + Math.floorMod(count, perDay) * stepNanos + moreNanos;
            return at(calendar(), Math.addExact(firstDay, days), nanos);
        } catch (ArithmeticException | DateTimeException e) {
            throw new DateTimeException(count + " " + this + " is no date", e);
        }
    }

    /// The count of a date. A whole number is exact and has no positive scale; any other has 34 digits.
    ///
    /// @throws IllegalArgumentException if the date is of another calendar, unless both are [CfCalendar#isReal]
    public BigDecimal count(CfDate date) {
        if (date.calendar() != calendar()
                && !(date.calendar().isReal() && calendar().isReal())) {
            throw new IllegalArgumentException(
                    date + " is of the calendar " + date.calendar() + ", and not of " + calendar());
        }
        return BigDecimal.valueOf(date.epochDay() - firstDay)
                .multiply(BigDecimal.valueOf(DAY_NANOS))
                .add(BigDecimal.valueOf(date.nanoOfDay() - epoch.nanoOfDay()))
                .divide(BigDecimal.valueOf(stepNanos), MathContext.DECIMAL128);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimeUnits units && stepNanos == units.stepNanos && epoch.equals(units.epoch);
    }

    @Override
    public int hashCode() {
        return 31 * epoch.hashCode() + Long.hashCode(stepNanos);
    }

    /// The text for the attribute `units`, such as `hours since 1990-01-01 06:00:00`.
    @Override
    public String toString() {
        return unit + " since " + epoch.toString().replace('T', ' ');
    }
}
