/// Selections and chunk grids, and the pieces that a selection falls into when a grid cuts it. Not exported.
package io.zarrjet.nd.select;
