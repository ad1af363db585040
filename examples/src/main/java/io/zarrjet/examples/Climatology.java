package io.zarrjet.examples;

import io.zarrjet.compute.Aggregation;
import io.zarrjet.compute.DatePart;
import io.zarrjet.compute.Reduce;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.join.Concatenation;
import io.zarrjet.nd.NdArray;
import java.io.PrintStream;
import java.util.Locale;

/// Turns years of netCDF files into a monthly climatology: a map of the mean January, one of the mean February, and
/// so on. The files are read where they lie, and may differ in their packing and in the date that they count from.
public final class Climatology {
    private Climatology() {}

    /// Stores the maps as a dataset that xarray opens.
    ///
    /// @param files a pattern such as `downloads/*.nc`
    public static void create(String files, String name, String destination) {
        try (Dataset years = Dataset.open(Concatenation.of(files, "time").recipe())) {
            Reduce.of(years.variable(name).decoded())
                    .by(DatePart.MONTH)
                    .to(Aggregation.MEAN)
                    .save(destination)
                    .forEach(System.err::println);
            years.warnings().forEach(System.err::println);
        }
    }

    /// Prints the mean of each map, in which a point counts by the area that it stands for.
    public static void printAreaMeans(String climatology, String name, PrintStream out) {
        try (Dataset dataset = Dataset.open(climatology)) {
            Variable maps = dataset.variable(name);
            double[] means = Reduce.of(maps)
                    .over("lat", "lon")
                    .weightedByLatitude()
                    .to(Aggregation.MEAN)
                    .read()
                    .toDoubleArray();
            long[] months = NdArray.read(dataset.variable("month").values()).toLongArray();
            for (int i = 0; i < months.length; i++) {
                out.printf(Locale.ROOT, "month %2d  %.2f%n", months[i], means[i]);
            }
        }
    }

    /// Takes a pattern of files, a variable on the axes `time`, `lat` and `lon`, and a destination.
    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("usage: Climatology 'FILES*.nc' VARIABLE DESTINATION");
            System.exit(2);
        }
        create(args[0], args[1], args[2]);
        printAreaMeans(args[2], args[1], System.out);
    }
}
