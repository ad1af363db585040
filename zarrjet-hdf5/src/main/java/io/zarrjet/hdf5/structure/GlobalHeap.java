package io.zarrjet.hdf5.structure;

import io.zarrjet.io.CorruptDataException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/// The collections that hold text and sequences of variable length. The last few are kept. Not for several threads.
public final class GlobalHeap {
    private static final int MAX_KEPT = 64;

    private final AddressSpace space;
    private final LinkedHashMap<Long, Map<Integer, FieldReader>> kept = new LinkedHashMap<>(16, 0.75f, true);

    private long bytesLeft = Long.MAX_VALUE;

    public GlobalHeap(AddressSpace space) {
        this.space = space;
    }

    /// For elements that each have items of their own, which together cannot be larger than the file.
    public static GlobalHeap unshared(AddressSpace space) {
        GlobalHeap heap = new GlobalHeap(space);
        heap.bytesLeft = space.file().size();
        return heap;
    }

    public AddressSpace space() {
        return space;
    }

    /// The items of an element of variable length, which is a count and then an id as for [#get].
    public FieldReader items(FieldReader element, int itemSize) {
        long size = element.u32() * itemSize;
        FieldReader items = size == 0 ? element.part(0) : get(element).part(size);
        bytesLeft -= size;
        if (bytesLeft < 0) {
            throw new CorruptDataException("elements of variable length claim more bytes than the file has");
        }
        return items;
    }

    /// @param id a collection's address, and a number in it
    public FieldReader get(FieldReader id) {
        long address = id.address();
        int number = (int) id.u32();
        FieldReader found = kept.computeIfAbsent(address, this::collection).get(number);
        if (kept.size() > MAX_KEPT) {
            kept.pollFirstEntry();
        }
        if (found == null) {
            throw new CorruptDataException("the heap at " + address + " lacks its object " + number);
        }
        return found.copy();
    }

    /// The collection's header and those of its objects are equally long, and all is padded to 8 bytes.
    private Map<Integer, FieldReader> collection(long address) {
        long size =
                AddressSpace.expect("GCOL", 1, space.read(address, 16)).skip(3).length();
        FieldReader body = space.read(address, size).skip(16);
        Map<Integer, FieldReader> objects = new HashMap<>();
        while (body.remaining() >= 16) {
            FieldReader head = body.part(16);
            int number = head.u16();
            if (number == 0) {
                break;
            }
            long length = head.skip(6).length();
            objects.put(number, body.part(length));
            body.skip(Math.min(-length & 7, body.remaining()));
        }
        return objects;
    }
}
