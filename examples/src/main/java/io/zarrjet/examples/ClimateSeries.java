package io.zarrjet.examples;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Keeps daily maps of temperature in the layout that xarray reads, and takes the history of one place from them.
public final class ClimateSeries {
    private static final int ROWS = 36;
    private static final int COLUMNS = 72;

    private ClimateSeries() {}

    /// Creates a data set without days, on a grid of 5 degrees.
    public static ZarrGroup create(String location) {
        ZarrGroup climate = Zarr.createGroup(location);
        coordinate(climate, "lat", "degrees_north", ROWS, -87.5);
        coordinate(climate, "lon", "degrees_east", COLUMNS, -177.5);
        Zarr.newArray(DataType.INT64, 0)
                .dimensionNames("time")
                .chunks(4096)
                .attributes(Map.of("units", "days since 1970-01-01", "calendar", "proleptic_gregorian"))
                .create(climate, "time");
        // Long in time and small in space, so that the history of a place lies in few chunks.
        Zarr.newArray(DataType.FLOAT32, 0, ROWS, COLUMNS)
                .dimensionNames("time", "lat", "lon")
                .chunks(128, 12, 12)
                .shards(128, ROWS, COLUMNS)
                .fillValue(Float.NaN)
                .attributes(Map.of("units", "K"))
                .create(climate, "temperature");
        climate.consolidate();
        return climate;
    }

    private static void coordinate(ZarrGroup climate, String name, String units, int count, double first) {
        double[] degrees = new double[count];
        Arrays.setAll(degrees, i -> first + 5 * i);
        Zarr.newArray(DataType.FLOAT64, count)
                .dimensionNames(name)
                .attributes(Map.of("units", units))
                .create(climate, name)
                .write(NdArray.of(degrees));
    }

    /// Adds the maps of consecutive days. The consolidated metadata follows by itself.
    public static void append(ZarrGroup climate, LocalDate first, NdArray maps) {
        long[] days = new long[Math.toIntExact(maps.shape()[0])];
        Arrays.setAll(days, i -> first.toEpochDay() + i);
        climate.array("temperature").append(0, maps);
        climate.array("time").append(0, NdArray.of(days));
    }

    /// The mean of each month in the cell nearest to a place. Days without a value do not count.
    public static Map<YearMonth, Double> monthlyMeans(ZarrGroup climate, double latitude, double longitude) {
        Selection place = Selection.of(
                Index.all(), nearest(climate.array("lat"), latitude), nearest(climate.array("lon"), longitude));
        float[] kelvins = climate.array("temperature").read(place).toFloatArray();
        long[] days = climate.array("time").read().toLongArray();
        return IntStream.range(0, days.length)
                .filter(i -> !Float.isNaN(kelvins[i]))
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> YearMonth.from(LocalDate.ofEpochDay(days[i])),
                        TreeMap::new,
                        Collectors.averagingDouble(i -> kelvins[i])));
    }

    private static Index nearest(ZarrArray coordinate, double wanted) {
        double[] values = coordinate.read().toDoubleArray();
        int best = 0;
        for (int i = 1; i < values.length; i++) {
            if (Math.abs(values[i] - wanted) < Math.abs(values[best] - wanted)) {
                best = i;
            }
        }
        return Index.at(best);
    }

    /// Stores a simulated year month by month, and prints the monthly means of a place.
    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("usage: ClimateSeries OUTPUT LATITUDE LONGITUDE");
            System.exit(2);
        }
        try (ZarrGroup climate = create(args[0])) {
            for (int month = 1; month <= 12; month++) {
                LocalDate first = LocalDate.of(2024, month, 1);
                try (NdArray maps = simulate(first)) {
                    append(climate, first, maps);
                }
            }
        }
        try (ZarrGroup climate = Zarr.openGroup(args[0])) {
            monthlyMeans(climate, Double.parseDouble(args[1]), Double.parseDouble(args[2]))
                    .forEach((month, mean) -> System.out.printf("%s  %.1f K%n", month, mean));
        }
    }

    /// A month that is warmest at the equator, with seasons that grow towards the poles.
    private static NdArray simulate(LocalDate first) {
        NdArray maps = NdArray.allocate(DataType.FLOAT32, first.lengthOfMonth(), ROWS, COLUMNS);
        for (int day = 0; day < first.lengthOfMonth(); day++) {
            double season = -Math.cos(2 * Math.PI * (first.getDayOfYear() + day - 15) / 366);
            for (int row = 0; row < ROWS; row++) {
                double latitude = Math.toRadians(5 * row - 87.5);
                float kelvins = (float) (255 + 45 * Math.cos(latitude) + 15 * Math.sin(latitude) * season);
                maps.view(Selection.of(Index.at(day), Index.at(row))).fill(kelvins);
            }
        }
        return maps;
    }
}
