/// Finds the files of a series and the iterations in them. Imports `tree` and the back ends.
package io.zarrjet.openpmd.series;
