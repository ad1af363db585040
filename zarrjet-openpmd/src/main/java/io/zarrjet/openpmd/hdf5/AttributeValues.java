package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.FractalHeap;
import io.jhdf.btree.BTreeV2;
import io.jhdf.btree.record.AttributeNameForIndexedAttributesRecord;
import io.jhdf.dataset.DatasetReader;
import io.jhdf.object.message.AttributeInfoMessage;
import io.jhdf.object.message.AttributeMessage;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.openpmd.tree.Attributes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Finds an object's attributes, and turns them into plain values.
final class AttributeValues {
    private AttributeValues() {}

    /// Those in the header and those in a heap of their own, by name.
    static Map<String, @Nullable Object> of(Storage storage, Header header) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        for (ByteBuffer message : header.attributes()) {
            add(storage, message, new BitSet(), values);
        }
        for (AttributeInfoMessage info : header.parsed().getMessagesOfType(AttributeInfoMessage.class)) {
            if (info.getFractalHeapAddress() != Constants.UNDEFINED_ADDRESS) {
                FractalHeap heap = new FractalHeap(storage, info.getFractalHeapAddress());
                var index = new BTreeV2<AttributeNameForIndexedAttributesRecord>(
                        storage, info.getAttributeNameBTreeAddress());
                for (AttributeNameForIndexedAttributesRecord entry : index.getRecords()) {
                    add(storage, heap.getId(entry.getHeapId()), entry.getFlags(), values);
                }
            }
        }
        return Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /// The name follows a version, flags, three sizes, and from version 3 on a character set.
    private static void add(Storage storage, ByteBuffer stored, BitSet flags, Map<String, @Nullable Object> values) {
        ByteBuffer message = ByteBuffer.allocate(stored.remaining())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(stored.slice())
                .flip();
        String name = Names.takeTerminated(message.slice().position(message.get(0) < 3 ? 8 : 9));
        AttributeMessage parsed = new AttributeMessage(TypeVersions.lowerInAttribute(message), storage, flags);
        Names.putNew(values, name, value(storage, parsed));
    }

    private static @Nullable Object value(Storage storage, AttributeMessage message) {
        ByteBuffer data = message.getDataBuffer();
        long[] shape = message.getDataSpace().getDimensionsAsLong();
        if (data == null) {
            boolean text = message.getDataType().getJavaType() == String.class;
            return shape.length > 0 ? List.of() : text ? "" : null;
        }
        ElementType element;
        try {
            element = ElementType.of(message.getDataType());
        } catch (UnsupportedFeatureException e) {
            // Sequences, references and records with text in them fit no array, but do fit lists and maps.
            int[] extents = message.getDataSpace().getDimensions();
            return Attributes.plainElement(DatasetReader.readDataset(message.getDataType(), data, extents, storage));
        }
        try (NdArray values = NdArray.allocate(element.type(), shape)) {
            element.decode(storage, NdArray.wrap(element.stored(), MemorySegment.ofBuffer(data), shape), values);
            return Attributes.plain(values);
        }
    }
}
