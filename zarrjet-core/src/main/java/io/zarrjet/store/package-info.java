/// The interface to key-value stores, and the way from a path or URL to one.
///
/// Implementations live in sub-packages that are not exported. Stores import `io.zarrjet.io`, and never codecs.
package io.zarrjet.store;
