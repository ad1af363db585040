import io.zarrjet.nd.NdArray;
import io.zarrjet.openpmd.Iteration;
import io.zarrjet.openpmd.Particles;
import io.zarrjet.openpmd.Range;
import io.zarrjet.openpmd.Series;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/// Zarrjet's side of compare.py. Prints the median time, the memory after opening and at its peak, and a sum.
public final class Reader {
    private static final List<String> QUANTITIES = List.of("x", "y", "z", "ux", "uy", "uz", "w");
    private static final long WARM_UP_NANOS = 1_500_000_000;
    private static final int TIMED = 7;

    public static void main(String[] arguments) throws Exception {
        try (Series series = Series.open(arguments[0])) {
            double before = megabytes("VmRSS");
            double[] millis = new double[TIMED];
            double total = 0;
            long warm = System.nanoTime() + WARM_UP_NANOS;
            for (int timed = 0; timed < TIMED; ) {
                long start = System.nanoTime();
                try (AutoCloseable result = read(series.iteration(0), arguments[1])) {
                    if (start > warm) {
                        millis[timed++] = (System.nanoTime() - start) / 1e6;
                    }
                    total = result instanceof Particles particles
                            ? QUANTITIES.stream().map(particles::column).mapToDouble(Reader::sum).sum()
                            : sum((NdArray) result);
                }
            }
            Arrays.sort(millis);
            System.out.println(millis[TIMED / 2] + " " + before + " " + megabytes("VmHWM") + " " + total);
        }
    }

    private static AutoCloseable read(Iteration iteration, String task) {
        if (task.equals("field")) {
            return iteration.field("E/x").read();
        }
        Range[] ranges = task.equals("filtered") ? new Range[] {Range.above("ux", 1)} : new Range[0];
        return iteration.species("electrons").read(QUANTITIES, ranges);
    }

    private static double sum(NdArray array) {
        MemorySegment values = array.segment();
        double sum = 0;
        for (long i = 0; i < values.byteSize() / 8; i++) {
            sum += values.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, i);
        }
        return sum;
    }

    private static double megabytes(String name) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(each -> each.startsWith(name))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.split("\\s+")[1]) * 1024 / 1e6;
    }
}
