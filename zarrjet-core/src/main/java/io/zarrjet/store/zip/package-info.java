/// The store in a zip file, which is itself a value of another store. Not exported.
///
/// The format is read and written here, because a library's reader moves one shared cursor in many small steps, and
/// over a network each step is a request.
package io.zarrjet.store.zip;
