package io.zarrjet.codec.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.codec.Codec;
import io.zarrjet.nd.DataType;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class NumcodecsTest {
    /// For each sample: decodes our bytes, and leaves its own bytes and what they decode to.
    private static final String EXCHANGE = """
            import json, pathlib, sys, numcodecs, numpy as np, zarr

            class ScaleOffset:
                def __init__(self, config, values):
                    self.store = {}
                    self.array = zarr.create_array(
                        self.store, shape=values.shape, chunks=values.shape, dtype=values.dtype, compressors=None,
                        fill_value=config.get("offset", 0), filters=[{"name": "scale_offset", "configuration": config}])
                def encode(self, values):
                    self.array[:] = values
                    return self.store["c/0"].to_bytes()
                def decode(self, stored):
                    self.store["c/0"] = type(self.store["c/0"]).from_bytes(stored)
                    return self.array[:]

            def raw(buffer):
                return numcodecs.compat.ensure_bytes(buffer)

            for folder in pathlib.Path(sys.argv[1]).iterdir():
                name, config, dtype = json.loads((folder / "case").read_text())
                if name == "blosc" and config.get("cname", "lz4") not in numcodecs.blosc.list_compressors():
                    continue
                values = np.fromfile(folder / "data", dtype)
                codec = ScaleOffset(config, values) if name == "scale_offset" else numcodecs.get_codec({"id": name, **config})
                theirs = raw(codec.encode(values))
                if name == "lzma" and config.get("format") != 3:
                    codec.filters = None  # Only the raw format takes them for decoding.
                def decode(stored):
                    return raw(codec.decode(np.frombuffer(stored, dtype) if name == "bitround" else stored))
                (folder / "theirs").write_bytes(theirs)
                (folder / "theirs-decoded").write_bytes(decode(theirs))
                (folder / "ours-decoded").write_bytes(decode((folder / "ours").read_bytes()))
            """;

    @Test
    void everyCodecExchangesBytesWithNumcodecs(@TempDir Path root) throws IOException {
        List<Sample> samples = CodecContractTest.all();
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            Path folder = Files.createDirectory(root.resolve("" + i));
            DataType type = sample.type();
            String dtype = type.kind() == DataType.Kind.FIXED_BYTES ? "S" + type.itemSize() : type.toString();
            Files.writeString(
                    folder.resolve("case"),
                    json(List.of(sample.spec().name(), sample.spec().configuration(), dtype)));
            Files.write(folder.resolve("data"), sample.data());
            Files.write(folder.resolve("ours"), Sample.encode(sample.codec(), sample.data()));
        }
        Python.zarr(EXCHANGE, root);
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            Path folder = root.resolve("" + i);
            if ("snappy".equals(sample.spec().configuration().get("cname"))
                    && !Files.exists(folder.resolve("theirs"))) {
                // numcodecs is built without Snappy; the next test covers it.
                continue;
            }
            Codec codec = sample.codec();
            byte[] theirs = Files.readAllBytes(folder.resolve("theirs"));
            byte[] decoded = Files.readAllBytes(folder.resolve("theirs-decoded"));
            assertSame(sample, "our decoding", Sample.decode(codec, theirs, decoded.length), decoded);
            assertSame(sample, "their decoding", Files.readAllBytes(folder.resolve("ours-decoded")), decoded);
            if (codec.isFixedSize()) {
                assertSame(sample, "encoding", Files.readAllBytes(folder.resolve("ours")), theirs);
            }
        }
    }

    @Test
    void bloscWithSnappyExchangesBytesWithTensorStore(@TempDir Path root) throws IOException {
        Sample sample = Sample.of(DataType.FLOAT32, 150_008, "blosc", "cname", "snappy");
        Files.write(root.resolve("0"), Sample.encode(sample.codec(), sample.data()));
        Python.tensorStore("""
                import sys, tensorstore as ts
                compressor = {"id": "blosc", "cname": "snappy", "clevel": 5, "shuffle": 1}
                metadata = {"shape": [2 * 150008], "chunks": [150008], "dtype": "<f4", "compressor": compressor}
                array = ts.open({"driver": "zarr", "kvstore": {"driver": "file", "path": sys.argv[1] + "/"},
                                 "metadata": metadata}, create=True).result()
                array[150008:] = array[:150008].read().result()
                """, root);
        byte[] theirs = Files.readAllBytes(root.resolve("1"));
        assertThat(theirs.length).isLessThan(sample.data().length);
        assertSame(sample, "the copy", Sample.decode(sample.codec(), theirs, sample.data().length), sample.data());
    }

    private static void assertSame(Sample sample, String what, byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first wrong byte in %s of %s", what, sample)
                .isEqualTo(-1);
    }

    private static String json(Object value) {
        return switch (value) {
            case String text -> '"' + text + '"';
            case List<?> list -> list.stream().map(NumcodecsTest::json).collect(Collectors.joining(",", "[", "]"));
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(member -> json(member.getKey()) + ":" + json(member.getValue()))
                        .collect(Collectors.joining(",", "{", "}"));
            default -> value.toString();
        };
    }
}
