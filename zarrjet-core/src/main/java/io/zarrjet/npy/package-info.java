/// NumPy's `.npy` files as lazy sources, and as output. May import any other package of the library.
package io.zarrjet.npy;
