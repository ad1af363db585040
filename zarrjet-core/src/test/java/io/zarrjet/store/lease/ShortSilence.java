package io.zarrjet.store.lease;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Lets a writer on another machine count as dead after a moment's silence.
public final class ShortSilence implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        LeaseTiming.current = new LeaseTiming(5_000, 15_000, 20, 20, 30_000, 30_000);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LeaseTiming.current = LeaseTiming.STANDARD;
    }
}
