/// The store in a folder: atomic replacement, appending, and locks that hold between processes. Not exported.
package io.zarrjet.store.file;
