package io.zarrjet.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CfClockTest {
    @ParameterizedTest
    @CsvSource({
        "days since 2000-01-01, standard, 59.5, 2000-02-29T12:00:00Z",
        "days since 2000-01-01, noleap, 59.5, 2000-03-01T12:00:00Z",
        "days since 1850-1-1, 365_day, -1, 1849-12-31T00:00:00Z",
        "hours since 1-1-1 00:00:0.0, standard, 17067072, 1948-01-01T00:00:00Z",
        "hours since 1-1-1, proleptic_gregorian, 17067072, 1948-01-03T00:00:00Z",
        "days since 1582-10-04, gregorian, 1, 1582-10-15T00:00:00Z",
        "seconds since 1992-10-8 15:15:42.5 -6:00, standard, 0, 1992-10-08T21:15:42.5Z",
        "Minutes since 2020-01-01T06:00:00+05:30, standard, 30, 2020-01-01T01:00:00Z",
        "nanoseconds since 1970-01-01 00:00:00.000000600 UTC, standard, 400, 1970-01-01T00:00:00.000001Z",
        "days since 2000-01-01 12, standard, 0.041666666666666664, 2000-01-01T13:00:00Z"
    })
    void countsBecomeInstants(String units, String calendar, double count, Instant expected) {
        CfClock clock = CfClock.of(Map.of("units", units, "calendar", calendar));
        assertThat(Instant.EPOCH.plus(clock.micros(count), ChronoUnit.MICROS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "K, standard",
        "months since 2000-01-01, standard",
        "days since 2000-01-01, 360_day",
        "days since 2000-13-01, standard",
        "days since launch, standard"
    })
    void whatNoTimestampCanShowStaysANumber(String units, String calendar) {
        assertThat(CfClock.of(Map.of("units", units, "calendar", calendar))).isNull();
    }
}
