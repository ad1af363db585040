/// Spark jobs over Zarr arrays: [io.zarrjet.spark.SparkCopy] and [io.zarrjet.spark.BlockMap]. It may import the core's
/// exported packages, Spark and `internal`.
@org.jspecify.annotations.NullMarked
package io.zarrjet.spark;
