package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Other programs read what the engine writes, and NumPy selects what it selects.
@Tag("peers")
class PeersTest {
    private static final long[] SHAPE = {7, 10, 5};
    private static final String COMPARE = """
            import pathlib, sys, warnings
            import numpy as np
            warnings.simplefilter("ignore")
            def text(value):
                return (value.encode() if isinstance(value, str) else bytes(value)).hex()
            checked = 0
            for name in sys.argv[2:]:
                path = pathlib.Path(sys.argv[1], name)
                try:
                    values = read(path)
                    if values.dtype.kind in "OT":
                        found = ",".join(map(text, values.ravel().tolist()))
                    else:
                        found = values.astype(values.dtype.newbyteorder("<")).tobytes().hex()
                    if found != path.with_name(name + ".expected").read_text():
                        print(name, "differs")
                    checked += 1
                except Exception as e:
                    print(name, repr(e)[:300])
            print(checked)
            """;

    @TempDir
    Path folder;

    private final Random random = new Random(5);
    private final List<Object> forZarr = new ArrayList<>();
    private final List<Object> forTensorStore = new ArrayList<>();

    private static ArrayBuilder plain(DataType type) {
        return Zarr.newArray(type, SHAPE).chunks(3, 4, 2);
    }

    /// Writes most of an array, and then updates parts of it, in append mode where that applies.
    private void write(String name, boolean tensorStore, DataType type, Function<Palette, ArrayBuilder> layout)
            throws IOException {
        Palette palette = new Palette(type, random);
        String unique = forZarr.size() + "-" + name.replaceAll("\\W", "_") + "-" + type.kind() + type.itemSize();
        ZarrArray array = layout.apply(palette)
                .fillValue(palette.fill())
                .options(ZarrOptions.readWrite().withSync(false).withAppendToShards(true))
                .create(folder.resolve(unique));
        byte[] model = new byte[Choice.size(SHAPE)];
        for (Choice choice : List.of(
                Choice.of(Region.ofShape(7, 7, 5), SHAPE),
                Choice.of(Region.of(new long[] {2, 3, 1}, new long[] {2, 2, 1}), SHAPE))) {
            byte[] numbers = new byte[choice.positions().length];
            random.nextBytes(numbers);
            array.write(choice.selection(), palette.array(numbers, choice.shape()));
            choice.put(numbers, model);
        }
        HexFormat hex = HexFormat.of();
        Files.writeString(
                folder.resolve(unique + ".expected"),
                IntStream.range(0, model.length)
                        .mapToObj(i -> hex.formatHex(palette.value(model[i])))
                        .collect(Collectors.joining(type.isVariableLength() ? "," : "")));
        forZarr.add(unique);
        if (tensorStore) {
            forTensorStore.add(unique);
        }
    }

    private Object[] arguments(List<Object> names) {
        return Stream.concat(Stream.of(folder), names.stream()).toArray();
    }

    @Test
    void zarrPythonAndTensorStoreReadEveryTypeAndCodecThatTheyHave() throws IOException {
        for (DataType type : Palette.TYPES) {
            boolean number =
                    EnumSet.range(DataType.Kind.BOOL, DataType.Kind.COMPLEX).contains(type.kind());
            ByteOrder order = type.isVariableLength() ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
            write("v2", number, type, _ -> plain(type).zarrFormat(2));
            write(
                    "v2 F",
                    number,
                    type,
                    _ -> plain(type)
                            .zarrFormat(2)
                            .order(ArrayBuilder.Order.F)
                            .byteOrder(order)
                            .separator('/'));
            write("v3", number, type, _ -> plain(type));
            write(
                    "v3 big",
                    number,
                    type,
                    _ -> plain(type).transpose(2, 0, 1).byteOrder(order).keyEncoding(ArrayBuilder.KeyEncoding.V2));
            write("appended", number, type, _ -> plain(type).shards(6, 8, 4));
        }
        DataType type = DataType.INT32;
        for (int version = 2; version <= 3; version++) {
            int format = version;
            for (String name : List.of(
                    "none",
                    "gzip",
                    "zlib",
                    "bz2",
                    "lzma",
                    "lz4",
                    "blosc:blosclz",
                    "blosc:lz4:5:bitshuffle",
                    "blosc:lz4hc",
                    "blosc:zlib:1:noshuffle",
                    "blosc:zstd")) {
                boolean known = !name.startsWith("lz")
                        && (format == 2 || !List.of("zlib", "bz2").contains(name));
                write(
                        "v" + format + name,
                        known,
                        type,
                        _ -> plain(type).zarrFormat(format).compressor(Compressor.parse(name)));
            }
            for (String name : List.of("delta", "shuffle", "crc32", "adler32", "fletcher32", "crc32c")) {
                write(
                        "v" + format + name,
                        false,
                        type,
                        _ -> plain(type).zarrFormat(format).filters(CodecSpec.of(name)));
            }
            write(
                    "v" + format + "packbits",
                    false,
                    DataType.BOOL,
                    _ -> plain(DataType.BOOL).zarrFormat(format).filters(CodecSpec.of("packbits")));
        }
        write(
                "index first",
                true,
                type,
                _ -> plain(type).shards(6, 8, 4).indexLocation(ArrayBuilder.IndexLocation.START));
        write(
                "rectilinear",
                false,
                type,
                _ -> plain(type).rectilinearChunks(new long[] {2, 5}, new long[] {3, 3, 6}, new long[] {1, 4}));
        for (int i = 0; i < 30; i++) {
            // A cube, because zarr-python checks inner chunks against the shard as it is before a transpose.
            List<CodecSpec> chain =
                    RandomLayouts.shard(type, new long[] {12, 12, 12}, new long[] {1, 3, 2}, i % 2 == 0, random);
            write(
                    "nested",
                    suitsTensorStore(chain),
                    type,
                    _ -> plain(type).chunks(12, 12, 12).codecs(chain));
        }
        assertThat(Python.zarr("""
                import zarr
                zarr.config.set({"array.rectilinear_chunks": True})
                def read(path):
                    return zarr.open_array(path, mode="r")[...]
                """ + COMPARE, arguments(forZarr))).isEqualTo("" + forZarr.size());
        assertThat(Python.tensorStore("""
                import tensorstore
                def read(path):
                    driver = "zarr3" if (path / "zarr.json").exists() else "zarr"
                    return tensorstore.open({"driver": driver, "kvstore": f"file://{path}/"}).result().read().result()
                """ + COMPARE, arguments(forTensorStore))).isEqualTo("" + forTensorStore.size());
    }

    /// TensorStore takes no codec after a shard. Behind a transpose that is not its own inverse, it orders a
    /// shard's index otherwise than the specification and zarr-python do.
    private static boolean suitsTensorStore(List<?> chain) {
        CodecSpec last = (CodecSpec) chain.getLast();
        if (!last.name().equals("sharding_indexed")) {
            return chain.stream().noneMatch(codec -> ((CodecSpec) codec).name().equals("sharding_indexed"));
        }
        boolean rotates = ((CodecSpec) chain.getFirst()).configuration().get("order") instanceof List<?> order
                && Set.of("[1, 2, 0]", "[2, 0, 1]").contains(order.toString());
        return !rotates && suitsTensorStore((List<?>) last.configuration().get("codecs"));
    }

    private String term() {
        Supplier<String> bound = () -> random.nextInt(3) == 0 ? "" : "" + random.nextInt(-12, 13);
        return switch (random.nextInt(8)) {
            case 0 -> "" + random.nextInt(-6, 6);
            case 1 -> "...";
            case 2 -> Arrays.toString(random.ints(random.nextInt(5), -5, 6).toArray());
            case 3, 4 -> bound.get() + ":" + bound.get();
            default -> bound.get() + ":" + bound.get() + ":" + random.nextInt(-4, 5);
        };
    }

    @Test
    void selectionsReadAndWriteWhatNumPyDoes() throws IOException {
        ZarrArray array = plain(DataType.INT32)
                .shards(6, 4, 4)
                .compressor(Compressor.none())
                .create(Store.memory());
        List<String> texts = Stream.generate(() ->
                        Stream.generate(this::term).limit(1 + random.nextInt(4)).collect(Collectors.joining(", ")))
                .limit(600)
                .toList();
        List<String> expected = Python.zarr("""
                import math, sys
                import numpy as np
                for text in open(sys.argv[1]):
                    array = np.arange(350).reshape(7, 10, 5)
                    terms = eval(f"np.s_[{text.strip()},]")
                    try:
                        # Lists choose every combination, so each is applied by itself, to the axis that it keeps.
                        chosen = array[tuple(slice(None) if isinstance(t, list) else t for t in terms)]
                        axis = 0
                        for term in terms:
                            if isinstance(term, list):
                                chosen = chosen[(slice(None),) * axis + (term,)]
                            axis += 4 - len(terms) if term is ... else not isinstance(term, int)
                        if any(isinstance(t, list) and chosen.size == 0 and 5 in t for t in terms):
                            print("skip")
                            continue
                        chosen = np.array(chosen)
                        array.flat[chosen.ravel()] = -1 - np.arange(chosen.size)
                        print(list(chosen.shape), chosen.ravel().tolist(), array.ravel().tolist())
                    except (IndexError, ValueError):
                        print("refused")
                """, Files.write(folder.resolve("selections"), texts))
                .lines()
                .toList();
        assertThat(expected)
                .hasSameSizeAs(texts)
                .filteredOn(line -> line.startsWith("["))
                .hasSizeGreaterThan(300);
        for (int i = 0; i < texts.size(); i++) {
            array.write(NdArray.of(IntStream.range(0, 350).toArray(), SHAPE));
            String found;
            try {
                NdArray chosen = array.read(texts.get(i));
                array.write(
                        texts.get(i),
                        NdArray.of(IntStream.range(0, (int) chosen.size())
                                        .map(n -> -1 - n)
                                        .toArray())
                                .reshape(chosen.shape()));
                found = Arrays.toString(chosen.shape()) + " " + Arrays.toString(chosen.toIntArray()) + " "
                        + Arrays.toString(array.read().toIntArray());
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                found = "refused";
            }
            // NumPy lets a list pass its axis when the result is empty.
            if (!expected.get(i).equals("skip")) {
                assertThat(found).as(texts.get(i)).isEqualTo(expected.get(i));
            }
        }
    }
}
