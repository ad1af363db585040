package io.zarrjet.fuzz;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.reference.json.JsonReferences;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Any bytes as kerchunk's references in JSON. They lie among the [MemoryFiles] and nothing else is allowed, so every
/// other location is refused by its name alone.
public final class ReferencesFuzzer {
    private static final ZarrOptions OPTIONS =
            ZarrOptions.readOnly().withStore(StoreOptions.defaults().withMaxConcurrentRequests(1));
    private static final byte[] DATA = new byte[64];
    private static final Pattern BOUND =
            Pattern.compile("\"st(?:art|op)\"\\s*:\\s*-?(\\d+(?:\\.\\d+)?(?:[eE]\\+?\\d+)?)");

    private ReferencesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        // It takes seconds to generate the millions of keys that are allowed.
        double keys = BOUND.matcher(new String(data, StandardCharsets.ISO_8859_1))
                .results()
                .mapToDouble(bound -> 1 + Double.parseDouble(bound.group(1)))
                .reduce(1, (a, b) -> a * b);
        if (keys < 1e3 || keys > 1e12) {
            read(data);
        }
    }

    static TreeSampler.Outcome read(byte[] data) {
        MemoryFiles.serve(Map.of("set/refs.json", data, "set/d0.bin", DATA, "set/d1.bin", DATA, "other.bin", DATA));
        JsonReferences.isStart(new String(data, StandardCharsets.ISO_8859_1));
        FileLocation file = new FileLocation(MemoryFiles.ROOT + "set/", "refs.json");
        return TreeSampler.sample(
                () -> SourceTree.of(JsonReferences.open(file, OPTIONS.store()), "kerchunk JSON", null, OPTIONS));
    }

    public static List<String> seeds() {
        String array = """
                {'zarr_format':2,'shape':[4,4],'chunks':[2,2],'dtype':'|u1','fill_value':1,'order':'C',
                'compressor':null,'filters':null}""";
        String versionZero = """
                {'.zgroup':'{\\'zarr_format\\':2}','a/.zarray':ARRAY,'a/.zattrs':{'k':NaN},'a/0.0':['d0.bin',4,4],
                'a/0.1':'base64:AQIDBA==','a/1.0':'abcd','a/1.1':['fuzz://me@input/set/x/../d1.bin',60,4]}""";
        String templates = """
                {'version':1,'templates':{'u':'fuzz://input/set','f':'d{{c}}.bin'},'refs':{'.zarray':ARRAY,
                '0.0':['{{u}}/{{f(c=1)}}',0,4],'1.1':['./{{f(c=(3-3)*2//1)}}',8,4]}}""";
        String generated = """
                {'version':1,'gen':[{'key':'{{i}}.{{j}}','url':'{{\\'d%01d\\' % i ~ \\'.bin\\'}}','length':'4',
                'offset':'{{(i+1)*4 - -1}}','dimensions':{'i':{'start':0,'stop':2,'step':1},'j':[0,'1']}}],
                'refs':{'.zarray':ARRAY}}""";
        String whole = """
                {'refs':{'zarr.json':{'zarr_format':3,'node_type':'array','shape':[64],'data_type':'int8','fill_value':0,
                'chunk_grid':{'name':'regular','configuration':{'chunk_shape':[32]}},'codecs':['bytes'],
                'chunk_key_encoding':{'name':'default'}},'c/0':['d0.bin',0,32],'c/2':['d1.bin']}}""";
        return Stream.of(versionZero, templates, generated, whole)
                .map(seed -> seed.replace("ARRAY", array).replace("\n", "").replace('\'', '"'))
                .toList();
    }
}
