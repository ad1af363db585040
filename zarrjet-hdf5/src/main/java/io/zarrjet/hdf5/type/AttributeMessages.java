package io.zarrjet.hdf5.type;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.BTreeV2;
import io.zarrjet.hdf5.structure.Dataspace;
import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.hdf5.structure.FractalHeap;
import io.zarrjet.hdf5.structure.GlobalHeap;
import io.zarrjet.hdf5.structure.GroupLinks;
import io.zarrjet.hdf5.structure.MessageType;
import io.zarrjet.hdf5.structure.ObjectHeader;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds an object's attributes, and turns them into [PlainValues] and maps.
public final class AttributeMessages {
    private final AddressSpace space;
    private final GlobalHeap heap;
    private final Map<String, @Nullable Object> values = new TreeMap<>();

    private AttributeMessages(AddressSpace space) {
        this.space = space;
        heap = GlobalHeap.unshared(space);
    }

    /// Those in the header and those in a heap of their own, sorted by name.
    public static Map<String, @Nullable Object> of(ObjectHeader header) {
        AttributeMessages found = new AttributeMessages(header.space());
        header.all(MessageType.ATTRIBUTE).forEach(found::add);
        for (FieldReader info : header.all(MessageType.ATTRIBUTE_INFO)) {
            long heapAddress = info.skip((info.skip(1).u8() & 1) * 2L).address();
            if (heapAddress != FieldReader.UNDEFINED) {
                FractalHeap messages = new FractalHeap(header.space(), heapAddress);
                for (FieldReader record : new BTreeV2(header.space(), info.address()).all()) {
                    FieldReader id = record.part(8);
                    if ((record.u8() & ObjectHeader.SHARED) != 0) {
                        throw AddressSpace.unsupported("a table of shared messages");
                    }
                    found.add(messages.get(id));
                }
            }
        }
        return Collections.unmodifiableMap(new LinkedHashMap<>(found.values));
    }

    /// A version, flags, three sizes, and from version 3 on a character set; then name, type, shape and data.
    private void add(FieldReader message) {
        int version = message.u8();
        if (version < 1 || version > 3) {
            throw AddressSpace.unsupported("an attribute of version " + version);
        }
        int shared = message.u8() & (version == 1 ? 0 : 3);
        FieldReader sizes = message.part(version < 3 ? 6 : 7);
        FieldReader[] parts = new FieldReader[3];
        for (int i = 0; i < parts.length; i++) {
            int size = sizes.u16();
            parts[i] = message.part(size);
            message.skip(version == 1 ? -size & 7 : 0);
        }
        Hdf5Type type = TypeMessage.parse(
                (shared & 1) == 0 ? parts[1] : ObjectHeader.shared(space, MessageType.DATATYPE, parts[1]));
        Dataspace shape = Dataspace.parse(
                (shared & 2) == 0 ? parts[2] : ObjectHeader.shared(space, MessageType.DATASPACE, parts[2]));
        GroupLinks.<@Nullable Object>putNew(
                values, FieldReader.text(parts[0].bytes(parts[0].remaining())), value(type, shape, message));
    }

    private @Nullable Object value(Hdf5Type type, Dataspace dataspace, FieldReader data) {
        long count = Region.ofShape(dataspace.shape()).size();
        if (count == 0) {
            boolean text = type instanceof Hdf5Type.FixedText || type instanceof Hdf5Type.VariableText;
            return !dataspace.isNull() ? List.of() : text ? "" : null;
        }
        FieldReader elements = data.part(Math.multiplyExact(count, type.size()));
        if (type instanceof Hdf5Type.Compound record && pointsElsewhere(record)) {
            // Such as a dimension scale's list of its datasets: one entry for each member, with the attribute's shape.
            Map<String, Object> columns = new LinkedHashMap<>();
            columns(record, elements).forEach((name, column) -> columns.put(name, nest(column, dataspace.shape(), 0)));
            return Collections.unmodifiableMap(columns);
        }
        return nest(flat(type, elements), dataspace.shape(), 0);
    }

    private static boolean pointsElsewhere(Hdf5Type type) {
        return switch (type) {
            case Hdf5Type.VariableText _, Hdf5Type.Sequence _, Hdf5Type.ObjectReference _ -> true;
            case Hdf5Type.FixedArray array -> pointsElsewhere(array.item());
            case Hdf5Type.Compound record ->
                record.members().stream().anyMatch(member -> pointsElsewhere(member.type()));
            default -> false;
        };
    }

    private static boolean isComplex(Hdf5Type.Compound record) {
        return record.members().stream().allMatch(member -> member.type() instanceof Hdf5Type.FloatingPoint)
                && new ElementConversion(record, 0).type().kind() == DataType.Kind.COMPLEX;
    }

    /// One value for each element.
    private List<?> flat(Hdf5Type type, FieldReader elements) {
        int count = elements.remaining() / type.size();
        List<Object> items = new ArrayList<>(count);
        if (type instanceof Hdf5Type.Compound record && !isComplex(record)) {
            Map<String, List<?>> columns = columns(record, elements);
            for (int i = 0; i < count; i++) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (Map.Entry<String, List<?>> column : columns.entrySet()) {
                    row.put(column.getKey(), column.getValue().get(i));
                }
                items.add(Collections.unmodifiableMap(row));
            }
            return Collections.unmodifiableList(items);
        }
        for (int i = 0; i < count; i++) {
            switch (type) {
                case Hdf5Type.ObjectReference(int size) -> items.add(elements.unsigned(size));
                case Hdf5Type.FixedArray(int size, long[] shape, Hdf5Type item) ->
                    items.add(nest(flat(item, elements.part(size)), shape, 0));
                case Hdf5Type.Sequence(int size, Hdf5Type item) ->
                    items.add(flat(item, heap.items(elements.part(size), item.size())));
                default -> {
                    return converted(type, elements, count);
                }
            }
        }
        return Collections.unmodifiableList(items);
    }

    private List<?> converted(Hdf5Type type, FieldReader elements, int count) {
        ElementConversion conversion = new ElementConversion(type, 0);
        try (NdArray array = NdArray.allocate(conversion.type(), count)) {
            conversion.convert(MemorySegment.ofArray(elements.bytes(elements.remaining())), array, heap);
            return (List<?>) PlainValues.of(array);
        }
    }

    private Map<String, List<?>> columns(Hdf5Type.Compound record, FieldReader elements) {
        int count = elements.remaining() / record.size();
        byte[] rows = elements.bytes(elements.remaining());
        Map<String, List<?>> columns = new LinkedHashMap<>();
        for (Hdf5Type.Member member : record.members()) {
            int size = member.type().size();
            byte[] column = new byte[count * size];
            for (int i = 0; i < count; i++) {
                System.arraycopy(rows, i * record.size() + member.offset(), column, i * size, size);
            }
            columns.put(member.name(), flat(member.type(), space.fields(column)));
        }
        return columns;
    }

    private static Object nest(List<?> flat, long[] shape, int axis) {
        if (axis == shape.length) {
            return flat.getFirst();
        }
        int each = (int) (flat.size() / shape[axis]);
        return IntStream.range(0, (int) shape[axis])
                .mapToObj(i -> nest(flat.subList(i * each, (i + 1) * each), shape, axis + 1))
                .toList();
    }
}
