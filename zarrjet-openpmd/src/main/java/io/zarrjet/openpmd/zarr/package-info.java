/// A series that was converted to a Zarr hierarchy. Imports `tree`.
package io.zarrjet.openpmd.zarr;
