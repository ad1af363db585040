package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.FractalHeap;
import io.jhdf.GroupSymbolTableNode;
import io.jhdf.LocalHeap;
import io.jhdf.ObjectHeader;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.btree.BTreeV1;
import io.jhdf.btree.BTreeV2;
import io.jhdf.btree.record.LinkNameForIndexedGroupRecord;
import io.jhdf.object.message.LinkInfoMessage;
import io.jhdf.object.message.LinkMessage;
import io.jhdf.object.message.SymbolTableMessage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Lists a group without opening its members. jHDF's own groups open them all, so one bad member would hide the rest.
final class Links {
    private static final int SOFT_LINK_ENTRY = 2;

    private Links() {}

    sealed interface Link {}

    record Hard(long address) implements Link {}

    record Soft(String path) implements Link {}

    record External(String file, String path) implements Link {}

    static Map<String, Link> of(Storage storage, ObjectHeader header) {
        Map<String, Link> links = new TreeMap<>();
        for (SymbolTableMessage table : header.getMessagesOfType(SymbolTableMessage.class)) {
            ByteBuffer names = new LocalHeap(storage, table.getLocalHeapAddress()).getDataBuffer();
            for (long leaf :
                    BTreeV1.createGroupBTree(storage, table.getBTreeAddress()).getChildAddresses()) {
                for (SymbolTableEntry entry : new GroupSymbolTableNode(storage, leaf).getSymbolTableEntries()) {
                    links.put(
                            Utils.readUntilNull(names.position(entry.getLinkNameOffset())),
                            entry.getCacheType() == SOFT_LINK_ENTRY
                                    ? new Soft(Utils.readUntilNull(names.position(entry.getLinkValueOffset())))
                                    : new Hard(entry.getObjectHeaderAddress()));
                }
            }
        }
        List<LinkMessage> messages = new ArrayList<>(header.getMessagesOfType(LinkMessage.class));
        for (LinkInfoMessage info : header.getMessagesOfType(LinkInfoMessage.class)) {
            if (info.getBTreeNameIndexAddress() != Constants.UNDEFINED_ADDRESS) {
                FractalHeap heap = new FractalHeap(storage, info.getFractalHeapAddress());
                var index = new BTreeV2<LinkNameForIndexedGroupRecord>(storage, info.getBTreeNameIndexAddress());
                for (LinkNameForIndexedGroupRecord entry : index.getRecords()) {
                    messages.add(LinkMessage.fromBuffer(heap.getId(entry.getId()), storage.getSuperblock()));
                }
            }
        }
        for (LinkMessage link : messages) {
            links.put(
                    link.getLinkName(),
                    switch (link.getLinkType()) {
                        case HARD -> new Hard(link.getHardLinkAddress());
                        case SOFT -> new Soft(link.getSoftLink());
                        case EXTERNAL -> new External(link.getExternalFile(), link.getExternalPath());
                    });
        }
        return links;
    }
}
