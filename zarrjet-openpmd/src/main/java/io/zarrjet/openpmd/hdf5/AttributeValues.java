package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.FractalHeap;
import io.jhdf.ObjectHeader;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds an object's attributes, and turns them into plain values.
final class AttributeValues {
    private AttributeValues() {}

    /// Those in the header and those in a heap of their own, by name.
    static List<AttributeMessage> messages(Storage storage, ObjectHeader header) {
        List<AttributeMessage> messages = new ArrayList<>(header.getMessagesOfType(AttributeMessage.class));
        for (AttributeInfoMessage info : header.getMessagesOfType(AttributeInfoMessage.class)) {
            if (info.getFractalHeapAddress() != Constants.UNDEFINED_ADDRESS) {
                FractalHeap heap = new FractalHeap(storage, info.getFractalHeapAddress());
                var index = new BTreeV2<AttributeNameForIndexedAttributesRecord>(
                        storage, info.getAttributeNameBTreeAddress());
                for (AttributeNameForIndexedAttributesRecord entry : index.getRecords()) {
                    ByteBuffer stored = heap.getId(entry.getHeapId());
                    ByteBuffer copy = ByteBuffer.allocate(stored.remaining())
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put(stored)
                            .flip();
                    messages.add(new AttributeMessage(TypeVersions.lowerInAttribute(copy), storage, entry.getFlags()));
                }
            }
        }
        messages.sort(Comparator.comparing(AttributeMessage::getName));
        return messages;
    }

    static @Nullable Object of(Storage storage, AttributeMessage message) {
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
