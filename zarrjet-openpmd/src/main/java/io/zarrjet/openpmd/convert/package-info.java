/// Offers HDF5 files, netCDF-4 files and openPMD series to [io.zarrjet.copy.ZarrCopy].
/// Imports `tree`, `hdf5` and `series`.
package io.zarrjet.openpmd.convert;
