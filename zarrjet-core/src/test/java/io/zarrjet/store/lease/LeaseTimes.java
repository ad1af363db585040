package io.zarrjet.store.lease;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Shortens the waits for a writer that lives, which a test may have paused for good.
public final class LeaseTimes implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        LeaseTiming.current = new LeaseTiming(5_000, 15_000, 30_000, 60_000, 0, 0);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LeaseTiming.current = LeaseTiming.STANDARD;
    }
}
