package io.zarrjet.store;

/// The file store as it works off Linux, and without native access.
class ChannelFileStoreTest extends FileStoreTest {
    @Override
    boolean isDirect() {
        return false;
    }
}
