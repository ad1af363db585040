/// HDF5 and netCDF-4 files. jHDF parses the headers, heaps and B-trees; array data is read here, by position, because
/// jHDF's own path copies it several times and stops at 2 GiB. Imports `tree`, and is the only package to import jHDF.
package io.zarrjet.openpmd.hdf5;
