/// The threads, scratch and cancellation that one call shares among its chunks. Not exported.
///
/// It imports only `io.zarrjet.io`.
package io.zarrjet.work;
