/// Runs a copy: opens both ends, keeps its state in the destination, and does its tasks. It may import `copy.plan`,
/// but not `copy`. Not exported.
package io.zarrjet.copy.job;
