/// The strided view behind every `NdArray`, and the kernels that copy, fill and compare views. Not exported.
package io.zarrjet.nd.strided;
