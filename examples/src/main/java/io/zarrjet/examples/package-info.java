/// Five programs, each whole in one file. They import the JDK and the exported packages of the core.
package io.zarrjet.examples;
