/// ADIOS2's BP4 and BP5 files, through its C library, which is linked when the first of them is opened. Imports `tree`.
package io.zarrjet.openpmd.adios;
