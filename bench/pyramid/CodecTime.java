import io.zarrjet.codec.Codec;
import io.zarrjet.codec.compress.ZstdCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Prints the seconds that zstd alone takes, on all cores, to decode the chunks in one folder and to encode those in
/// another, as Zarrjet does and with libzstd alone. Each chunk is in the cache when its clock starts.
public final class CodecTime {
    private static final long CHUNK_BYTES = 2 * 64 * 64 * 64;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private CodecTime() {}

    public static void main(String[] args) throws IOException {
        List<Path> source = chunks(args[0]);
        List<Path> image = chunks(args[1]);
        Codec plain = ZstdCodec.of(3);
        Codec ours = ((ZstdCodec) plain).forNumbers(Short.BYTES);
        seconds(ours, source.subList(0, Math.min(50, source.size())), true);
        System.out.println(
                seconds(ours, source, false) + " " + seconds(ours, image, true) + " " + seconds(plain, image, true));
    }

    private static List<Path> chunks(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.getFileName().toString().matches("\\d+") && Files.isRegularFile(file))
                    .toList();
        }
    }

    private static double seconds(Codec zstd, List<Path> chunks, boolean encoding) {
        AtomicInteger next = new AtomicInteger();
        long nanos = IntStream.range(0, CORES).parallel().mapToLong(_ -> nanos(zstd, chunks, next, encoding)).sum();
        return nanos / 1e9 / CORES;
    }

    private static long nanos(Codec zstd, List<Path> chunks, AtomicInteger next, boolean encoding) {
        long nanos = 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(CHUNK_BYTES);
            MemorySegment stored = arena.allocate(zstd.maxEncodedSize(CHUNK_BYTES));
            for (int i = next.getAndIncrement(); i < chunks.size(); i = next.getAndIncrement()) {
                byte[] bytes = Files.readAllBytes(chunks.get(i));
                stored.copyFrom(MemorySegment.ofArray(bytes));
                long start = System.nanoTime();
                if (zstd.decode(stored.asSlice(0, bytes.length), values) != CHUNK_BYTES) {
                    throw new IllegalArgumentException(chunks.get(i) + " is no chunk of 64 x 64 x 64 uint16");
                }
                if (encoding) {
                    start = System.nanoTime();
                    zstd.encode(values, stored);
                }
                nanos += System.nanoTime() - start;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return nanos;
    }
}
