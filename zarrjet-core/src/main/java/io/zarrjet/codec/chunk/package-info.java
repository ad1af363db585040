/// What every bound codec is and works with: a layout, a sink, and the codecs from bytes to bytes. It may import
/// `codec.contract`. Not exported.
package io.zarrjet.codec.chunk;
