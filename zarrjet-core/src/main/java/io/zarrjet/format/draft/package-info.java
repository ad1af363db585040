/// Turns the choices for a new array into its documents, and translates codecs between the two formats. It may import
/// `format` and what that may. Opening never comes here.
package io.zarrjet.format.draft;
