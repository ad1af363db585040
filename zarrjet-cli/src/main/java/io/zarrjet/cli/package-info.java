/// Argument parsing and printing. May import the library's exported packages, picocli and the progress bar.
package io.zarrjet.cli;
