/// Looks at whole arrays in bounded memory: scanning, digests, comparison and verification. May import any other
/// package of the library.
package io.zarrjet.inspect;
