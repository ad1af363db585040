package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.testing.Python;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class GroupPeersTest {
    private static final short[] VALUES = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    @Test
    void zarrPythonAndXarrayOpenOurConsolidatedDatasets(@TempDir Path folder) {
        for (int zarrFormat = 2; zarrFormat <= 3; zarrFormat++) {
            ZarrGroup root = Zarr.createGroup(
                    folder.resolve("v" + zarrFormat), ZarrOptions.readWrite().withZarrFormat(zarrFormat));
            Zarr.newArray(DataType.INT16, 3, 5)
                    .chunks(2, 2)
                    .fillValue(-1)
                    .dimensionNames("time", "x")
                    .create(root, "t")
                    .write(NdArray.of(VALUES, 3, 5));
            root.consolidate();
            // From here on the copies are only kept fresh.
            Zarr.newArray(DataType.INT64, 3)
                    .fillValue(null)
                    .dimensionNames("time")
                    .attributes(Map.of("units", "days since 2000-01-01"))
                    .create(root, "time")
                    .write(NdArray.of(new long[] {0, 1, 2}, 3));
            Zarr.newArray(DataType.FLOAT64)
                    .fillValue(Double.NaN)
                    .create(root, "height")
                    .write(NdArray.scalar(DataType.FLOAT64, 2.5));
            Zarr.newArray(DataType.STRING, 2).fillValue("?").create(root, "a/b/names");
            root.createGroup("gone/too");
            root.delete("gone");
            root.updateAttributes(Map.of("title", "Gr\u00f6\u00dfe"));
        }
        assertThat(Python.zarr("""
                import sys, numpy as np, xarray, zarr
                for version in 2, 3:
                    path = f"{sys.argv[1]}/v{version}"
                    for copies in True, False:
                        root = zarr.open_group(path, mode="r", use_consolidated=copies)
                        assert root.metadata.zarr_format == version
                        names = sorted(name for name, _ in root.members(max_depth=None))
                        assert names == ["a", "a/b", "a/b/names", "height", "t", "time"], names
                        assert list(root["a/b/names"][:]) == ["?", "?"]
                        data = xarray.open_zarr(path, consolidated=copies, chunks=None)
                        assert data.attrs == {"title": "Gr\u00f6\u00dfe"}
                        assert data.t.dims == ("time", "x") and float(data.height) == 2.5
                        assert (data.t.values == np.arange(1, 16).reshape(3, 5)).all()
                        assert data.time.values[0] == np.datetime64("2000-01-01")
                print("ok")
                """, folder)).isEqualTo("ok");
    }

    @Test
    void weOpenAndRefreshXarraysDatasets(@TempDir Path folder) {
        Python.zarr("""
                import sys, numpy as np, xarray
                data = xarray.Dataset({"t": (("y", "x"), np.arange(1, 16, dtype="i2").reshape(3, 5))})
                for version in 2, 3:
                    data.to_zarr(f"{sys.argv[1]}/v{version}", zarr_format=version, consolidated=True)
                """, folder);
        for (String name : List.of("v2", "v3")) {
            ZarrArray array = Zarr.openGroup(folder.resolve(name)).array("t");
            assertThat(array.node().array().dimensionNames()).containsExactly("y", "x");
            assertThat(array.read(":").toShortArray()).isEqualTo(VALUES);
            Zarr.openArray(folder.resolve(name + "/t"), ZarrOptions.readWrite()).updateAttributes(Map.of("units", "K"));
        }
        assertThat(Python.zarr("""
                import sys, xarray
                print(*(xarray.open_zarr(f"{sys.argv[1]}/v{v}", consolidated=True, chunks=None).t.units for v in (2, 3)))
                """, folder)).isEqualTo("K K");
    }

    @Test
    void zarrPythonReadsTheFillValueOfEveryType(@TempDir Path folder) {
        DataType record = DataType.struct(
                List.of(new DataType.Field("id", DataType.INT16), new DataType.Field("x", DataType.FLOAT64)));
        Map<DataType, Object> fills = new LinkedHashMap<>();
        fills.put(DataType.BOOL, true);
        fills.put(DataType.UINT64, "18446744073709551615");
        fills.put(DataType.FLOAT16, "-Infinity");
        fills.put(DataType.COMPLEX64, new Complex(1.5, Double.NaN));
        fills.put(DataType.STRING, "ab");
        fills.put(DataType.BYTES, "ab");
        fills.put(DataType.fixedString(3), "ab");
        fills.put(DataType.fixedBytes(3), "ab");
        fills.put(DataType.raw(2), "ab");
        fills.put(DataType.datetime("D", 1), 1);
        fills.put(DataType.timedelta("s", 10), 2);
        fills.put(record, Map.of("id", 7, "x", 0.5));
        for (int zarrFormat = 2; zarrFormat <= 3; zarrFormat++) {
            int index = 0;
            for (Map.Entry<DataType, Object> fill : fills.entrySet()) {
                Zarr.newArray(fill.getKey(), 1)
                        .fillValue(fill.getValue())
                        .zarrFormat(zarrFormat)
                        .create(folder.resolve(zarrFormat + "-" + index++));
            }
        }
        String expected =
                "True|18446744073709551615|-inf|(1.5+nanj)|ab|b'ab'|ab|b'ab'|b'ab'|1970-01-02|0:00:20|(7, 0.5)";
        assertThat(Python.zarr("""
                import sys, zarr
                for v in 2, 3:
                    print(*(zarr.open_array(f"{sys.argv[1]}/{v}-{i}")[:].tolist()[0] for i in range(12)), sep="|")
                """, folder).lines()).containsExactly(expected, expected);
    }

    @Test
    void tensorStoreReadsOurLayouts(@TempDir Path folder) {
        List<UnaryOperator<ArrayBuilder>> layouts = List.of(
                builder -> builder.zarrFormat(2),
                builder -> builder.zarrFormat(2)
                        .compressor(Compressor.blosc("lz4"))
                        .order(ArrayBuilder.Order.F),
                builder -> builder.zarrFormat(2)
                        .compressor(Compressor.zlib(1))
                        .separator('/')
                        .byteOrder(ByteOrder.BIG_ENDIAN),
                builder -> builder.keyEncoding(ArrayBuilder.KeyEncoding.V2).dimensionNames("y", null),
                builder -> builder.compressor(Compressor.blosc("zstd")).transpose(1, 0),
                builder -> builder.compressor(Compressor.gzip(1))
                        .shards(2, 6)
                        .indexLocation(ArrayBuilder.IndexLocation.START));
        for (int i = 0; i < layouts.size(); i++) {
            layouts.get(i)
                    .apply(Zarr.newArray(DataType.INT16, 3, 5).chunks(2, 3).fillValue(-1))
                    .create(folder.resolve("a" + i))
                    .write(NdArray.of(VALUES, 3, 5));
        }
        assertThat(Python.tensorStore("""
                import sys, numpy as np, tensorstore as ts
                for i in range(6):
                    spec = {"driver": "zarr" if i < 3 else "zarr3", "kvstore": f"file://{sys.argv[1]}/a{i}/"}
                    assert (ts.open(spec).result().read().result() == np.arange(1, 16).reshape(3, 5)).all()
                print("ok")
                """, folder)).isEqualTo("ok");
    }
}
