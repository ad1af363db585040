package io.zarrjet.npy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.fuzz.NpyFuzzer;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.StoreOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyTest {
    @TempDir
    Path folder;

    private static byte[] file(int version, String header, byte[] data) {
        byte[] text = (header + "\n").getBytes(version == 3 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
        ByteBuffer out = ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length + data.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        out.put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) version)
                .putInt(text.length);
        return out.position(version == 1 ? 10 : 12).put(text).put(data).array();
    }

    private static NdArray readAll(ArraySource source) {
        NdArray values = NdArray.allocate(source.dataType(), source.shape());
        source.readInto(Region.ofShape(source.shape()), values);
        return values;
    }

    @ParameterizedTest
    @CsvSource({"1, <, False", "2, >, False", "3, <, True", "1, >, True"})
    void anyBoxIsReadInEitherOrderIntoAnyView(int version, String endian, String fortran) {
        int[] numbers = IntStream.range(0, 20 * 30 * 200).toArray();
        ByteBuffer data = ByteBuffer.allocate(4 * numbers.length)
                .order(endian.equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        data.asIntBuffer().put(numbers);
        NdArray model = fortran.equals("True")
                ? NdArray.of(numbers, 200, 30, 20).transpose(2, 1, 0)
                : NdArray.of(numbers, 20, 30, 200);
        String header = "{'descr': '" + endian + "i4', 'fortran_order': " + fortran + ", 'shape': (20L, 30, 200), }";
        Npy npy = Npy.of(ByteSource.of(file(version, header, data.array())));
        assertThat(Difference.first(npy, model)).isNull();
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            long[] start = LongStream.of(npy.shape()).map(random::nextLong).toArray();
            long[] shape = IntStream.range(0, 3)
                    .mapToLong(axis -> random.nextLong(npy.shape()[axis] - start[axis] + 1))
                    .toArray();
            NdArray out = round % 2 == 0
                    ? NdArray.allocate(DataType.INT32, shape)
                    : NdArray.allocate(DataType.INT32, shape[2], shape[1], shape[0])
                            .transpose(2, 1, 0);
            npy.readInto(Region.of(start, shape), out);
            assertThat(Difference.first(out, model.view(Region.of(start, shape))))
                    .isNull();
        }
    }

    @Test
    void elementsAreNotTakenForAnotherTypeOfTheirSize() {
        String header = "{'descr': '<u4', 'fortran_order': False, 'shape': (1,)}";
        Npy npy = Npy.of(ByteSource.of(file(1, header, new byte[] {5, 0, 0, 0})));
        assertThatThrownBy(() -> npy.readInto(Region.ofShape(1), NdArray.of(new float[1])))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("of uint32 into");
        int[] bits = new int[1];
        npy.readInto(Region.ofShape(1), NdArray.of(bits));
        assertThat(bits).containsExactly(5);
    }

    @Test
    void recordsMixByteOrdersAndSurviveWriting() {
        String header = "{'descr': [(('title', u'\\xe9\\''), '>i2'), ('€', [(\"t\", '<M8[s]')]), ('p', '|u1', (2,))],"
                + " 'fortran_order': False, 'shape': ()}";
        byte[] bytes = file(3, header, new byte[] {1, 2, 5, 0, 0, 0, 0, 0, 0, 0, 7, 8});
        assertThat(readAll(Npy.of(ByteSource.of(bytes))).get())
                .isEqualTo(Map.of("é'", 258L, "€", Map.of("t", 5L), "p", List.of(7L, 8L)));
        NpyFuzzer.fuzzerTestOneInput(bytes);
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            byte[] changed = Arrays.copyOf(bytes, bytes.length + 8 - random.nextInt(round % 9 == 0 ? bytes.length : 9));
            changed[random.nextInt(changed.length)] =
                    round % 2 == 0 ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            NpyFuzzer.fuzzerTestOneInput(changed);
        }
    }

    @Test
    void writingGivesTheHeaderThatNumPyWould() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Npy.write(NdArray.of(new short[] {1, 2}), out);
        String header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
        assertThat(out.toByteArray()).isEqualTo(file(1, header + " ".repeat(117 - header.length()), new byte[] {
            1, 0, 2, 0
        }));
        assertThatThrownBy(() -> Npy.write(NdArray.of(new String[] {"a"}), out))
                .isInstanceOf(UnsupportedFeatureException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            '|O' ; (1,) ; pickled
            [('a', '|O')] ; (1,) ; pickled
            '<f16' ; (1,) ; unsupported dtype
            '<i8' ; (3,) ; cut short
            '<i8' ; (4611686018427387904, 4) ; cut short
            '<i8' ; (-1,) ; damaged
            __import__('os') ; (1,) ; damaged
            """)
    void badFilesAreRefusedByName(String descr, String shape, String message) throws IOException {
        Path path = folder.resolve("bad.npy");
        Files.write(
                path,
                file(1, "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", new byte[16]));
        assertThatThrownBy(() -> Npy.open(path))
                .isInstanceOf(ZarrException.class)
                .hasMessageStartingWith(path.toString())
                .hasMessageContaining(message);
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> Npy.of(ByteSource.of(file(2, "[".repeat(100_000), new byte[0]))))
                .hasMessageContaining("nested");
    }

    @Test
    void theFarEndOfAFileOverFourGibibytesIsRead() throws IOException {
        Path path = folder.resolve("a b.npy");
        byte[] header = file(1, "{'descr': '|u1', 'fortran_order': False, 'shape': (5, 1073741824)}", new byte[0]);
        try (FileChannel out = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SPARSE)) {
            out.write(ByteBuffer.wrap(header));
            out.write(ByteBuffer.wrap(new byte[] {42}), header.length + (5L << 30) - 1);
        }
        try (Npy npy = Npy.open(path.toUri().toString(), StoreOptions.defaults())) {
            byte[] column = new byte[5];
            npy.readInto(Region.of(new long[] {0, (1 << 30) - 1}, new long[] {5, 1}), NdArray.of(column, 5, 1));
            assertThat(column).containsExactly(0, 0, 0, 0, 42);
        }
    }
}
