package io.zarrjet.examples;

import io.zarrjet.dataset.Coordinate;
import io.zarrjet.dataset.Variable;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Hit;
import io.zarrjet.search.Search;
import java.io.PrintStream;
import java.util.StringJoiner;

/// Finds when and where a variable meets a condition, in an archive of references to many netCDF files. It reads only
/// the chunks of the selection, from the files that hold them.
public final class ArchiveSearch {
    private ArchiveSearch() {}

    /// Prints a line for each hit, with its coordinates and its physical value.
    ///
    /// @param location a variable in kerchunk's JSON or Parquet, or in Icechunk, such as `era.json/t2m`
    /// @param labels a selection by coordinate, such as `time=2020-07,lat=35:70`
    /// @param condition such as `>303.15`
    /// @return the number of hits
    public static long search(String location, String labels, String condition, PrintStream out) {
        try (Variable whole = Variable.open(location)) {
            Variable part = whole.select(labels).decoded();
            long hits = Search.of(part, Criterion.parse(condition)).forEach(hit -> out.println(describe(hit, part)));
            part.warnings().forEach(System.err::println);
            return hits;
        }
    }

    private static String describe(Hit hit, Variable variable) {
        long[] index = hit.index();
        StringJoiner line = new StringJoiner(" ");
        for (int axis = 0; axis < index.length; axis++) {
            Coordinate labels = variable.coordinate(axis);
            line.add(labels == null ? "[" + index[axis] + "]" : labels.name() + "=" + labels.label(index[axis]));
        }
        return line.add(hit.value().toString()).toString();
    }

    /// Takes a variable in an archive, a selection by coordinate, and a condition.
    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("usage: ArchiveSearch ARCHIVE/VARIABLE NAME=LABELS,... CONDITION");
            System.exit(2);
        }
        System.out.println(search(args[0], args[1], args[2], System.out) + " hits");
    }
}
