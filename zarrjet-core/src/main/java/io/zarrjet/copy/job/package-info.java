/// Runs a copy: opens both ends, keeps its state in the destination, and does its tasks. Not exported.
package io.zarrjet.copy.job;
