/// Zarr v2 and v3 metadata: the documents, one immutable model of them, and the hierarchy that they form in a store.
/// It may import `codec`, `store`, `nd` and `io`. Nothing outside it knows how the two versions differ.
package io.zarrjet.format;
