package io.zarrjet.nd.strided;

import io.zarrjet.nd.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Converts between NumPy's time counts and `java.time`.
final class Times {
    private static final long NOT_A_TIME = Long.MIN_VALUE;

    private Times() {}

    static @Nullable Instant instant(DataType type, long count) {
        expect(type, DataType.Kind.DATETIME);
        if (count == NOT_A_TIME) {
            return null;
        }
        try {
            if (months(type) == 0) {
                return Instant.EPOCH.plus(elapsed(type, count));
            }
            return LocalDate.EPOCH
                    .plusMonths(Math.multiplyExact(count, months(type)))
                    .atStartOfDay()
                    .toInstant(ZoneOffset.UTC);
        } catch (ArithmeticException | DateTimeException e) {
            throw new IllegalArgumentException("no Instant holds " + type + " " + count, e);
        }
    }

    static @Nullable Duration duration(DataType type, long count) {
        expect(type, DataType.Kind.TIMEDELTA);
        try {
            return count == NOT_A_TIME ? null : elapsed(type, count);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("no Duration holds " + type + " " + count, e);
        }
    }

    static long count(DataType type, Instant instant) {
        expect(type, DataType.Kind.DATETIME);
        if (months(type) == 0) {
            return steps(type, instant.getEpochSecond(), instant.getNano(), instant);
        }
        long count;
        try {
            count = ChronoUnit.MONTHS.between(LocalDate.EPOCH, LocalDate.ofInstant(instant, ZoneOffset.UTC))
                    / months(type);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(type + " cannot hold " + instant, e);
        }
        if (!instant.equals(instant(type, count))) {
            throw new IllegalArgumentException(type + " cannot hold " + instant);
        }
        return count;
    }

    static long count(DataType type, Duration duration) {
        expect(type, DataType.Kind.TIMEDELTA);
        return steps(type, duration.getSeconds(), duration.getNano(), duration);
    }

    private static long steps(DataType type, long seconds, int nanos, Object shown) {
        BigDecimal total = BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9));
        try {
            long count = total.divide(step(type), 0, RoundingMode.UNNECESSARY).longValueExact();
            if (count == NOT_A_TIME) {
                throw new IllegalArgumentException(
                        type + " cannot hold " + shown + ", whose count means \"not a time\"");
            }
            return count;
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(type + " cannot hold " + shown, e);
        }
    }

    private static Duration elapsed(DataType type, long count) {
        BigDecimal seconds = step(type).multiply(BigDecimal.valueOf(count));
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Duration.ofSeconds(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).longValue());
    }

    private static long months(DataType type) {
        return (long) type.timeScale()
                * switch (type.timeUnit()) {
                    case "Y" -> 12;
                    case "M" -> 1;
                    default -> 0;
                };
    }

    private static BigDecimal step(DataType type) {
        String seconds = switch (type.timeUnit()) {
            case "W" -> "604800";
            case "D" -> "86400";
            case "h" -> "3600";
            case "m" -> "60";
            case "s" -> "1";
            case "ms" -> "1e-3";
            case "us" -> "1e-6";
            case "ns" -> "1e-9";
            case "ps" -> "1e-12";
            case "fs" -> "1e-15";
            case "as" -> "1e-18";
            default -> throw new IllegalArgumentException("a step of " + type + " has no fixed length");
        };
        return new BigDecimal(seconds).multiply(BigDecimal.valueOf(type.timeScale()));
    }

    private static void expect(DataType type, DataType.Kind kind) {
        if (type.kind() != kind) {
            throw new IllegalArgumentException(type + " is no " + kind.name().toLowerCase(Locale.ROOT) + " type");
        }
    }
}
