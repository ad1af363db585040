package io.zarrjet.cli.demo;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.Map;
import java.util.SplittableRandom;

/// The daily air temperatures of an invented planet in 2020, in monthly files like those of a weather service. The
/// seasons are stronger on its continents, and waves drift east.
final class MadeUpYear {
    private static final double STEP = 1.5;
    private static final int ROWS = 121;
    private static final int COLUMNS = 240;
    private static final double SCALE = 0.01;
    private static final double OFFSET = 270;

    private final double[] mean = new double[ROWS * COLUMNS];
    private final double[] season = new double[ROWS * COLUMNS];
    private final double[] weather = new double[ROWS];
    private final SplittableRandom noise = new SplittableRandom(1);

    MadeUpYear() {
        for (int row = 0; row < ROWS; row++) {
            double lat = Math.toRadians(latitude(row));
            double z = Math.sin(lat);
            weather[row] = 4 * Math.abs(Math.sin(2 * lat));
            for (int column = 0; column < COLUMNS; column++) {
                double x = Math.cos(lat) * Math.cos(Math.toRadians(longitude(column)));
                double y = Math.cos(lat) * Math.sin(Math.toRadians(longitude(column)));
                double height = Math.sin(4 * x + 2 * z + 3) * Math.cos(3.5 * y - 2 * z)
                        + 0.45 * Math.sin(7 * y + 5 * z + 1) * Math.sin(8 * x - 3 * z)
                        + 0.15 * Math.sin(19 * x + 11 * y) * Math.sin(17 * z - 7 * y);
                double land = Math.clamp(6 * (height - 0.15), 0, 1);
                mean[row * COLUMNS + column] =
                        300 - 42 * z * z + land * (7 - 14 * z * z - 9 * Math.max(0, height - 0.6));
                season[row * COLUMNS + column] = z * (6 + 19 * land);
            }
        }
    }

    private static double latitude(int row) {
        return 90 - STEP * row;
    }

    private static double longitude(int column) {
        return STEP * column - 180;
    }

    /// Writes a file such as `2020-07.nc` into a folder, and returns its path.
    Path write(int number, Path folder) throws IOException {
        YearMonth month = YearMonth.of(2020, number);
        int first = month.atDay(1).getDayOfYear() - 1;
        int days = month.lengthOfMonth();
        ByteBuffer times = ByteBuffer.allocate(days * Double.BYTES);
        ByteBuffer values = ByteBuffer.allocate(days * ROWS * COLUMNS * Short.BYTES);
        for (int day = first; day < first + days; day++) {
            times.putDouble(day);
            values.asShortBuffer().put((day - first) * ROWS * COLUMNS, temperatures(day));
        }
        ByteBuffer latitudes = ByteBuffer.allocate(ROWS * Double.BYTES);
        for (int row = 0; row < ROWS; row++) {
            latitudes.putDouble(latitude(row));
        }
        ByteBuffer longitudes = ByteBuffer.allocate(COLUMNS * Double.BYTES);
        for (int column = 0; column < COLUMNS; column++) {
            longitudes.putDouble(longitude(column));
        }
        Map<String, Object> meaning = Map.of(
                "long_name", "Made-up air temperature", "units", "K", "scale_factor", SCALE, "add_offset", OFFSET);
        Path file = folder.resolve(month + ".nc");
        new DemoNetcdf()
                .axis("time", "days since 2020-01-01", times.array())
                .axis("lat", "degrees_north", latitudes.array())
                .axis("lon", "degrees_east", longitudes.array())
                .field("t2m", meaning, values.array())
                .write(file);
        return file;
    }

    private short[] temperatures(int day) {
        double summer = Math.cos(2 * Math.PI * (day - 200) / 366);
        double[] waves = new double[COLUMNS];
        for (int column = 0; column < COLUMNS; column++) {
            double lon = Math.toRadians(longitude(column));
            waves[column] = Math.sin(5 * lon - 0.6 * day) * Math.sin(2 * lon - 0.23 * day);
        }
        short[] packed = new short[ROWS * COLUMNS];
        for (int row = 0, at = 0; row < ROWS; row++) {
            for (int column = 0; column < COLUMNS; column++, at++) {
                double kelvin = mean[at] + summer * season[at] + weather[row] * waves[column];
                packed[at] = (short) ((kelvin - OFFSET) / SCALE + (noise.nextInt() & 7));
            }
        }
        return packed;
    }
}
