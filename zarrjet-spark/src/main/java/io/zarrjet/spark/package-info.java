/// Spark jobs over arrays: [io.zarrjet.spark.SparkCopy], [io.zarrjet.spark.BlockMap] and
/// [io.zarrjet.spark.SparkReduce]. It may import the core's exported packages, Spark and `internal`.
@org.jspecify.annotations.NullMarked
package io.zarrjet.spark;
