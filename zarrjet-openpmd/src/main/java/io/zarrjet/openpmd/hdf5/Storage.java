package io.zarrjet.openpmd.hdf5;

import io.jhdf.Superblock;
import io.jhdf.SymbolTableEntry;
import io.jhdf.exceptions.UnsupportedHdfException;
import io.jhdf.storage.HdfBackingStorage;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.openpmd.tree.LocalFile;
import io.zarrjet.openpmd.tree.Session;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An HDF5 file as jHDF's parsers see it. Addresses count from the superblock.
final class Storage implements HdfBackingStorage {
    private static final int MAX_SUPERBLOCK = 256;
    private static final int MAX_METADATA = 1 << 30;

    final LocalFile file;
    private final long base;
    private final Superblock superblock;

    Storage(LocalFile file) {
        this.file = file;
        base = Signature.require(file);
        byte[] head = file.read(base, (int) Math.min(MAX_SUPERBLOCK, file.size() - base));
        try {
            superblock = Superblock.readSuperblock(ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN));
        } catch (RuntimeException e) {
            throw new CorruptDataException("the file is truncated or damaged: its superblock cannot be read", e);
        }
        // The stored end is absolute, as of the base address that the file was written with.
        long end = superblock.getEndOfFileAddress() - superblock.getBaseAddressByte() + base;
        if (end > file.size()) {
            throw new CorruptDataException("the file is truncated: it has " + file.size() + " of " + end + " bytes");
        }
    }

    /// Runs a parser, and turns whatever it throws on bad bytes into an error that names the place.
    static <T extends @Nullable Object> T parse(String location, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (StackOverflowError e) {
            throw new CorruptDataException("the HDF5 structure refers to itself", e).at(location);
        } catch (RuntimeException e) {
            Throwable root = e;
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                switch (cause) {
                    case ZarrException own -> throw own.at(location);
                    case CancellationException cancelled -> throw cancelled;
                    case Session.ClosedException closed -> throw closed;
                    case UnsupportedHdfException _ ->
                        throw new UnsupportedFeatureException("unsupported HDF5 feature: " + cause.getMessage(), e)
                                .at(location);
                    default -> {}
                }
                root = cause;
            }
            String reason = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
            throw new CorruptDataException("damaged HDF5 structure: " + reason, e).at(location);
        }
    }

    long rootAddress() {
        return superblock instanceof Superblock.SuperblockV0V1 old
                ? new SymbolTableEntry(this, old.getRootGroupSymbolTableAddress()).getObjectHeaderAddress()
                : ((Superblock.SuperblockV2V3) superblock).getRootGroupObjectHeaderAddress();
    }

    /// Reads array data, which is counted.
    void readData(long address, MemorySegment into) {
        file.read(base + address, into);
        file.session().countBytes(into.byteSize());
    }

    void checkRange(long address, long length) {
        file.checkRange(address < 0 ? address : base + address, length);
    }

    @Override
    public ByteBuffer readBufferFromAddress(long address, int length) {
        return map(address, length);
    }

    @Override
    public ByteBuffer map(long address, long length) {
        checkRange(address, length);
        return mapNoOffset(base + address, length);
    }

    @Override
    public ByteBuffer mapNoOffset(long position, long length) {
        if (length > MAX_METADATA) {
            throw new UnsupportedFeatureException("a piece of metadata has " + length + " bytes; the limit is 1 GiB");
        }
        return ByteBuffer.wrap(file.read(position, (int) length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public long getUserBlockSize() {
        return base;
    }

    @Override
    public Superblock getSuperblock() {
        return superblock;
    }

    @Override
    public FileChannel getFileChannel() {
        throw new UnsupportedOperationException("only jHDF's writer needs the channel");
    }

    @Override
    public int getSizeOfOffsets() {
        return superblock.getSizeOfOffsets();
    }

    @Override
    public int getSizeOfLengths() {
        return superblock.getSizeOfLengths();
    }

    @Override
    public void close() {
        file.release();
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public boolean inMemory() {
        return false;
    }
}
