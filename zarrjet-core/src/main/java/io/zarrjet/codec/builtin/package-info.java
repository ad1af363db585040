/// The table of codecs by name, and the faster paths that built-in codecs offer to the chain. Not exported.
package io.zarrjet.codec.builtin;
