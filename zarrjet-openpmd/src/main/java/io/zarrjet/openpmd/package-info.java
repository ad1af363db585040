/// Reads openPMD series, starting at [io.zarrjet.openpmd.Series], and plain HDF5 files, starting at
/// [io.zarrjet.openpmd.Hdf5File].
///
/// Opening, listing and asking for shapes read no array data. Everything here may be used from many threads. A name
/// that does not exist throws [io.zarrjet.io.NodeNotFoundException], which lists those that do. Imports the packages
/// below it, of which none is exported.
package io.zarrjet.openpmd;
