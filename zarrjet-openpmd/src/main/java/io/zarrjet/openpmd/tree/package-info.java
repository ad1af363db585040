/// What every back end provides, a tree of nodes with attributes and datasets, and the files, threads and buffers that
/// they share. Imports only the core.
package io.zarrjet.openpmd.tree;
