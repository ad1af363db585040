package io.zarrjet.hdf5.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.fuzz.MemoryFiles;
import io.zarrjet.fuzz.TreeSampler;
import io.zarrjet.hdf5.structure.Checksums;
import io.zarrjet.hdf5.tree.Hdf5Provider;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.StoreOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Files that no library writes. They are spelled in hexadecimal, and each message starts with its type.
class DamagedFilesTest {
    private static final int ROOT = 0x100;
    private static final int BLOCK = 0x200;
    private static final int DATASET = 0x400;
    private static final String AT_BLOCK = "0002000000000000";
    private static final String NOWHERE = "ffffffffffffffff";
    private static final String BYTE = "10000000 01000000 0000 0800";
    private static final String SCALAR = "01 02000000";
    private static final String ONE_ELEMENT = "01 02010001 0100000000000000";
    private static final String UNWRITTEN = "08 0301" + NOWHERE;

    private static byte[] bytes(String hexadecimal) {
        return HexFormat.of().parseHex(hexadecimal.replace(" ", ""));
    }

    /// A file with one dataset, `a`, and a block of bytes that its messages may point at.
    private static byte[] hdf5(String block, String... messages) {
        ByteBuffer file = ByteBuffer.allocate(0x800).order(ByteOrder.LITTLE_ENDIAN);
        file.put(bytes("894844460d0a1a0a 0000000000 0808")).putLong(64, ROOT).put(BLOCK, bytes(block));
        putHeader(file, ROOT, "06 0100 0161 0004000000000000");
        putHeader(file, DATASET, messages);
        return file.array();
    }

    private static void putHeader(ByteBuffer file, int address, String... messages) {
        file.position(address + 16);
        for (String message : messages) {
            byte[] typed = bytes(message);
            file.putShort(typed[0])
                    .putShort((short) (typed.length - 1))
                    .putInt(0)
                    .put(typed, 1, typed.length - 1);
        }
        file.put(address, (byte) 1).putInt(address + 8, file.position() - address - 16);
    }

    /// A collection with the one object 1.
    private static String heap(String object) {
        int size = bytes(object).length;
        return "47434f4c 01000000 %02x00000000000000 0100000000000000 %02x00000000000000 %s"
                .formatted(32 + size, size, object);
    }

    private static void assertRefused(byte[] file, String words) {
        assertThat(NetcdfFuzzer.read(file).refusals())
                .singleElement()
                .asString()
                .contains("a.nc", words);
    }

    private static void assertTypeRefused(String type, String words) {
        assertRefused(hdf5("", SCALAR, "03" + type, UNWRITTEN), words);
    }

    @Test
    void aNumberThatPicksNothingIsNamed() {
        assertThat(NetcdfFuzzer.read(hdf5("", SCALAR, "03" + BYTE, UNWRITTEN))).matches(TreeSampler.Outcome::isWhole);
        assertTypeRefused("13070000 04000000", "text with the padding 7");
        assertRefused(hdf5("", SCALAR, "03" + BYTE, "08 0402 00 02 01 0101 09" + NOWHERE), "a chunk index of kind 9");
        String sharesFileName = heap("01 0100000000000000 01 0500000000000000");
        assertRefused(hdf5(sharesFileName, SCALAR, "03" + BYTE, "08 0403" + AT_BLOCK + "01000000"), "mapping 5");
    }

    @Test
    void aTypeMustHaveRoomForWhatItsClassStores() {
        assertTypeRefused("19010000 02000000" + BYTE, "variable length in 2 bytes");
        assertTypeRefused("38000000 10000000 19010000 10000000" + BYTE, "an enumeration of other than integers");
    }

    @Test
    void aRecordWithALargeArrayTakesNoMemoryForEachItem() {
        String arrayInRecord = "36010000 00000003 6100 00000000 3a000000 00000003 01 00000003";
        assertThat(NetcdfFuzzer.read(hdf5("", SCALAR, "03" + arrayInRecord + BYTE, UNWRITTEN))
                        .refusals())
                .isEmpty();
        assertTypeRefused(arrayInRecord + "36010000 01000000 6200 00" + BYTE, "a record of over 262144 fields");
    }

    /// The record has two big-endian integers of 3 bytes, and then two plain bytes.
    @Test
    void eachItemOfAnArrayInARecordIsConverted() {
        String type = "36020000 08000000 6100 00 3a000000 06000000 01 02000000 10010000 03000000 0000 1800"
                + "6200 06 3a000000 02000000 01 02000000" + BYTE;
        MemoryFiles.serve(Map.of("a.h5", hdf5("010203 040506 0708", SCALAR, "03" + type, "08 0301" + AT_BLOCK)));
        try (SourceTree tree = new Hdf5Provider().open(MemoryFiles.ROOT + "a.h5", StoreOptions.defaults())) {
            ArraySource values = ((SourceNode.Array)
                            ((SourceNode.Group) tree.root()).children().get("a"))
                    .values();
            NdArray record = NdArray.allocate(values.dataType());
            values.readInto(Region.ofShape(values.shape()), record);
            assertThat(record.toByteArray()).isEqualTo(bytes("03020100 06050400 0708"));
        }
    }

    /// The heap's object is two sequences that are both this object, so each level doubles the values.
    @Test
    void anAttributeCannotHoldMoreThanItsFile() {
        String pair = "02000000" + AT_BLOCK + "01000000";
        String type = "19000000 10000000".repeat(30) + BYTE;
        String attribute = "0c 0200 0200 fc00 0400 6b00" + type + "02000000" + pair;
        assertRefused(hdf5(heap(pair + pair), SCALAR, "03" + BYTE, UNWRITTEN, attribute), "more bytes than the file");
    }

    /// An array of two billion arrays of two billion empty records takes no bit of the chunk.
    @Test
    void theNbitFilterRefusesAPartThatIsLargerThanItsWhole() {
        String settings = "00000000 00000000 01000000 02000000 01000000 02000000 ffffff7f 02000000 01000000"
                + "02000000 ffffff7f 03000000 01000000 00000000";
        assertRefused(
                hdf5(
                        "",
                        ONE_ELEMENT,
                        "03" + BYTE,
                        "0b 0201 0500 0000 0e00" + settings,
                        "08 0402 02 02 01 0101 01 0100000000000000 00000000" + AT_BLOCK),
                "a part of its type does not fit");
    }

    @Test
    void anArrayOfChunksWithImpossibleSizesIsRefused() {
        assertIndexRefused("03 0a", "46414844 0000 08 3f 0100000000000000" + AT_BLOCK, "in 63 bits");
        assertIndexRefused("03 0a", "46414844 0000 08 0a" + NOWHERE + AT_BLOCK, "entries overflows");
        String extensible = "04 2004041000";
        String counts = "00".repeat(48);
        assertIndexRefused(extensible, "45414844 0000 08 ff04 1004 0a" + counts + AT_BLOCK, "in 255 bits");
        assertIndexRefused(extensible, "45414844 0000 08 2004 0004 0a" + counts + AT_BLOCK, "no powers of two");
    }

    private static void assertIndexRefused(String kind, String header, String words) {
        byte[] file = hdf5(header, ONE_ELEMENT, "03" + BYTE, "08 0402 00 02 01 0101" + kind + AT_BLOCK);
        Checksums.mend(file, BLOCK, bytes(header).length);
        assertRefused(file, words);
    }

    /// Without records, nothing ties the other dimension to the file's size.
    @Test
    void aNetcdfRecordOfAnyLengthOpensAtOnce() {
        String name = "0000000000000001 61000000";
        String none = "00000000 0000000000000000";
        String dimensions = "0000000a 0000000000000002" + name + "0000000000000000" + name + "1fffffffffffffff";
        String variable = name + "0000000000000002 0000000000000000 0000000000000001" + none
                + "00000001 0000000000000000 0000000000001000";
        byte[] file = bytes("43444605 0000000000000000" + dimensions + none + "0000000b 0000000000000001" + variable);
        assertThat(NetcdfFuzzer.read(file)).matches(TreeSampler.Outcome::isWhole);
    }
}
