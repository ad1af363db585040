package io.zarrjet.fuzz;

import io.airlift.compress.v3.xxhash.XxHash32JavaHasher;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.builtin.Codecs;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.n5.N5Provider;
import io.zarrjet.nd.DataType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Any bytes as the files of an N5 container, joined as in [MemoryFiles].
public final class N5Fuzzer {
    private static final String FIRST = "attributes.json";

    private N5Fuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        read(data);
    }

    static TreeSampler.Outcome read(byte[] data) {
        MemoryFiles.serve(MemoryFiles.split(FIRST, data));
        return TreeSampler.sample(() -> new N5Provider().open(MemoryFiles.ROOT, ZarrOptions.readOnly()));
    }

    public static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (String compression : List.of("raw", "gzip", "zstd", "blosc", "bzip2", "lz4")) {
            seeds.add(MemoryFiles.join(
                    FIRST,
                    Map.of(
                            FIRST,
                            dataset(compression, "'pixelResolution':{'dimensions':[4,0.5],'unit':'nm'}"),
                            "0/0",
                            block(3, 2, compress(compression, 12)),
                            "1/1",
                            block(2, 1, compress(compression, 4)))));
        }
        // lz4-java's stream, with one part that is stored as it is.
        byte[] stream = ByteBuffer.allocate(23)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("LZ4Block\u0010".getBytes(StandardCharsets.US_ASCII))
                .putInt(2)
                .putInt(2)
                .putInt(XxHash32JavaHasher.hash(MemorySegment.ofArray(new byte[2]), 0x9747b28c) & 0x0fffffff)
                .array();
        seeds.add(MemoryFiles.join(FIRST, Map.of(FIRST, dataset("lz4", "'a':1"), "0/0", block(1, 1, stream))));
        seeds.add(levels("'scales':[[1,1],[2,2]],'axes':['x','y'],'units':['um','um'],'resolution':[1,2]", "'a':1"));
        seeds.add(levels("'offset':[0,5]", "'downsamplingFactors':[2,1],'pixelResolution':[4,4]"));
        seeds.add(levels(
                "'a':1",
                "'transform':{'axes':['y','x'],'units':['nm','nm'],'scale':[8,8],'translate':[2,2],'order':'C'}"));
        seeds.add(levels("""
                'multiscales':[{'version':'0.4','axes':[{'name':'x','type':'space','unit':'nm'},{'name':'y'}],'datasets':
                [{'path':'s0','coordinateTransformations':[{'type':'scale','scale':[1,2]}]},{'path':'s1',
                'coordinateTransformations':[{'type':'scale','scale':[2,4]},{'type':'translation','translation':[1,1]}]}]}]
                """, "'a':1"));
        return seeds;
    }

    private static byte[] levels(String ofGroup, String ofLevel) {
        return MemoryFiles.join(
                FIRST,
                Map.of(
                        FIRST,
                        json("{'n5':'2.0.0'," + ofGroup + "}"),
                        "s0/" + FIRST,
                        dataset("raw", ofLevel),
                        "s1/" + FIRST,
                        dataset("raw", ofLevel)));
    }

    private static byte[] dataset(String compression, String more) {
        return json("{'dimensions':[5,3],'blockSize':[3,2],'dataType':'uint16','compression':{'type':'" + compression
                + "'}," + more + "}");
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] block(int width, int height, byte[] elements) {
        return ByteBuffer.allocate(12 + elements.length)
                .putInt(2)
                .putInt(width)
                .putInt(height)
                .put(elements)
                .array();
    }

    private static byte[] compress(String compression, int zeros) {
        if (compression.equals("raw")) {
            return new byte[zeros];
        }
        Codec codec = Codecs.create(CodecSpec.of(compression.replace("bzip2", "bz2")), DataType.UINT16, 2);
        MemorySegment out = Arena.ofAuto().allocate(codec.maxEncodedSize(zeros));
        long length = codec.encode(Arena.ofAuto().allocate(zeros), out);
        // numcodecs puts the size in front of an LZ4 block.
        return out.asSlice(0, length).asSlice(compression.equals("lz4") ? 4 : 0).toArray(Layouts.BYTE);
    }
}
