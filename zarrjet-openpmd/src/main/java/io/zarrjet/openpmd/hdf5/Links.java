package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.FractalHeap;
import io.jhdf.GroupSymbolTableNode;
import io.jhdf.LocalHeap;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.btree.BTreeV1;
import io.jhdf.btree.BTreeV2;
import io.jhdf.btree.record.LinkNameForIndexedGroupRecord;
import io.jhdf.object.message.LinkInfoMessage;
import io.jhdf.object.message.SymbolTableMessage;
import io.zarrjet.io.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Lists a group without opening its members. jHDF's own groups open them all, so one bad member would hide the rest.
final class Links {
    private static final int SOFT_LINK_ENTRY = 2;

    private static final int HARD = 0;
    private static final int SOFT = 1;
    private static final int EXTERNAL = 64;

    private static final int HAS_ORDER = 4;
    private static final int HAS_TYPE = 8;
    private static final int HAS_CHARSET = 16;

    private Links() {}

    sealed interface Link {}

    record Hard(long address) implements Link {}

    record Soft(String path) implements Link {}

    record External(String file, String path) implements Link {}

    static Map<String, Link> of(Storage storage, Header header) {
        Map<String, Link> links = new TreeMap<>();
        for (SymbolTableMessage table : header.parsed().getMessagesOfType(SymbolTableMessage.class)) {
            ByteBuffer names = new LocalHeap(storage, table.getLocalHeapAddress()).getDataBuffer();
            for (long leaf :
                    BTreeV1.createGroupBTree(storage, table.getBTreeAddress()).getChildAddresses()) {
                for (SymbolTableEntry entry : new GroupSymbolTableNode(storage, leaf).getSymbolTableEntries()) {
                    Names.putNew(
                            links,
                            Names.takeTerminated(names.position(entry.getLinkNameOffset())),
                            entry.getCacheType() == SOFT_LINK_ENTRY
                                    ? new Soft(Names.takeTerminated(names.position(entry.getLinkValueOffset())))
                                    : new Hard(entry.getObjectHeaderAddress()));
                }
            }
        }
        List<ByteBuffer> messages = new ArrayList<>(header.links());
        for (LinkInfoMessage info : header.parsed().getMessagesOfType(LinkInfoMessage.class)) {
            if (info.getBTreeNameIndexAddress() != Constants.UNDEFINED_ADDRESS) {
                FractalHeap heap = new FractalHeap(storage, info.getFractalHeapAddress());
                var index = new BTreeV2<LinkNameForIndexedGroupRecord>(storage, info.getBTreeNameIndexAddress());
                for (LinkNameForIndexedGroupRecord entry : index.getRecords()) {
                    messages.add(heap.getId(entry.getId()).slice());
                }
            }
        }
        for (ByteBuffer message : messages) {
            add(storage, message.slice().order(ByteOrder.LITTLE_ENDIAN), links);
        }
        return links;
    }

    /// A message has a version, flags, the fields that those announce, a name's length, the name and a target.
    private static void add(Storage storage, ByteBuffer message, Map<String, Link> links) {
        int version = message.get();
        if (version != 1) {
            throw new UnsupportedFeatureException("unsupported HDF5 feature: a link of version " + version);
        }
        int flags = message.get();
        int type = (flags & HAS_TYPE) == 0 ? HARD : Byte.toUnsignedInt(message.get());
        skip(message, ((flags & HAS_ORDER) == 0 ? 0 : 8) + ((flags & HAS_CHARSET) == 0 ? 0 : 1));
        String name = Names.take(message, Utils.readBytesAsUnsignedInt(message, 1 << (flags & 3)));
        Link link = switch (type) {
            case HARD -> new Hard(Utils.readBytesAsUnsignedLong(message, storage.getSizeOfOffsets()));
            case SOFT -> new Soft(Names.take(message, Short.toUnsignedInt(message.getShort())));
            // The two names follow their joint length and a byte of flags.
            case EXTERNAL -> new External(Names.takeTerminated(skip(message, 3)), Names.takeTerminated(message));
            default -> throw new UnsupportedFeatureException("unsupported HDF5 feature: a link of type " + type);
        };
        Names.putNew(links, name, link);
    }

    private static ByteBuffer skip(ByteBuffer in, int bytes) {
        return in.position(in.position() + bytes);
    }
}
