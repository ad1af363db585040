package io.zarrjet.openpmd.hdf5;

import io.jhdf.ObjectHeader;
import io.jhdf.Utils;
import io.jhdf.checksum.ChecksumUtils;
import io.jhdf.object.message.Message;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// An object's header, split into messages. Those that hold [Names] stay bytes, and jHDF parses the rest.
///
/// jHDF's own reader takes the pointer in a shared message for the message, follows continuations that form a cycle,
/// and refuses the message versions of recent HDF5 releases even where their layout has not changed.
record Header(ObjectHeader parsed, List<ByteBuffer> links, List<ByteBuffer> attributes) {
    private static final int DATATYPE = 3;
    private static final int LINK = 6;
    private static final int LAYOUT = 8;
    private static final int ATTRIBUTE = 12;
    private static final int CONTINUATION = 16;

    /// Dataspace, links, data type, fill values, external files, layout, filters, attributes and symbol table.
    private static final Set<Integer> NEEDED = Set.of(1, 2, DATATYPE, 4, 5, LINK, 7, LAYOUT, 11, ATTRIBUTE, 17, 21);

    private static final int SHARED = 2;
    private static final int CHUNKED = 2;
    private static final int UNFILTERED_EDGES = 1;
    private static final int SIGNATURE = 0x5244484f;

    private record Raw(int type, int flags, ByteBuffer body) {}

    static Header read(Storage storage, long address) {
        List<Message> messages = new ArrayList<>();
        List<ByteBuffer> links = new ArrayList<>();
        List<ByteBuffer> attributes = new ArrayList<>();
        for (Raw raw : split(storage, address)) {
            ByteBuffer body = (raw.flags & SHARED) == 0 ? raw.body : resolve(storage, raw);
            if (raw.type == LINK || raw.type == ATTRIBUTE) {
                (raw.type == LINK ? links : attributes).add(body);
                continue;
            }
            ByteBuffer framed = ByteBuffer.allocate(4 + body.limit()).order(ByteOrder.LITTLE_ENDIAN);
            framed.put((byte) raw.type)
                    .putShort((short) body.limit())
                    .put((byte) 0)
                    .put(body);
            if (raw.type == DATATYPE) {
                TypeVersions.lower(framed, 4);
            } else if (raw.type == LAYOUT
                    && framed.get(4) >= 4
                    && framed.get(5) == CHUNKED
                    && (framed.get(6) & UNFILTERED_EDGES) != 0) {
                throw new UnsupportedFeatureException("unsupported HDF5 feature: edge chunks that skip the filters");
            } else if (raw.type == LAYOUT && framed.get(4) == 5) {
                // Version 5 only widens the chunks' sizes in the index, whose header gives their width.
                framed.put(4, (byte) 4);
            }
            messages.add(Message.readObjectHeaderV2Message(framed.clear(), storage, false));
        }
        return new Header(new ObjectHeader.ObjectHeaderV2(address, messages), links, attributes);
    }

    /// A named data type is a message in another object's header.
    private static ByteBuffer resolve(Storage storage, Raw pointer) {
        int version = pointer.body.get(0);
        if (version == 2 || (version == 3 && pointer.body.get(1) == 2)) {
            long address = Utils.readBytesAsUnsignedLong(pointer.body.position(2), storage.getSizeOfOffsets());
            for (Raw raw : split(storage, address)) {
                if (raw.type == pointer.type && (raw.flags & SHARED) == 0) {
                    return raw.body;
                }
            }
        }
        throw new UnsupportedFeatureException("unsupported HDF5 feature: a table of shared messages");
    }

    private static List<Raw> split(Storage storage, long address) {
        ByteBuffer start = storage.map(address, 6);
        boolean old = start.getInt(0) != SIGNATURE;
        if (start.get(old ? 0 : 4) != (old ? 1 : 2)) {
            throw new CorruptDataException("there is no HDF5 object at " + address);
        }
        int flags = old ? 0 : start.get(5);
        // Version 2 has optional times and limits, a size of 1 to 8 bytes, and optionally each message's order.
        int prefix = old ? 8 : 6 + ((flags & 0x20) == 0 ? 0 : 16) + ((flags & 0x10) == 0 ? 0 : 4);
        int width = old ? 4 : 1 << (flags & 3);
        int frame = old ? 8 : (flags & 4) == 0 ? 4 : 6;
        long size = Utils.readBytesAsUnsignedLong(storage.map(address + prefix, width), width);
        Deque<ByteBuffer> blocks = new ArrayDeque<>();
        blocks.add(
                old
                        ? storage.map(address + 16, size)
                        : checked(storage, address, prefix + width + size + 4, prefix + width));
        Set<Long> visited = new HashSet<>();
        List<Raw> messages = new ArrayList<>();
        while (!blocks.isEmpty()) {
            for (ByteBuffer block = blocks.remove(); block.remaining() >= frame; ) {
                int first = block.position() + frame;
                int type = Utils.readBytesAsUnsignedInt(block, old ? 2 : 1);
                int length = Short.toUnsignedInt(block.getShort());
                Raw raw = new Raw(type, block.get(), block.slice(first, length).order(ByteOrder.LITTLE_ENDIAN));
                block.position(first + length);
                if (type == CONTINUATION) {
                    long next = Utils.readBytesAsUnsignedLong(raw.body, storage.getSizeOfOffsets());
                    long nextSize = Utils.readBytesAsUnsignedLong(raw.body, storage.getSizeOfLengths());
                    size += nextSize;
                    if (!visited.add(next) || size > storage.size()) {
                        throw new CorruptDataException("the parts of the header at " + address + " overlap");
                    }
                    blocks.add(old ? storage.map(next, nextSize) : checked(storage, next, nextSize, 4));
                } else if (NEEDED.contains(type)) {
                    messages.add(raw);
                }
            }
        }
        return messages;
    }

    /// What lies between a prefix and the checksum.
    private static ByteBuffer checked(Storage storage, long address, long size, int prefix) {
        ByteBuffer block = storage.map(address, size);
        ChecksumUtils.validateChecksum(block);
        return block.clear().limit(block.capacity() - 4).position(prefix);
    }
}
