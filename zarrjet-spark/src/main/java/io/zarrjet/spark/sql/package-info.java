/// The `zarr` data source. Spark finds it by that name, and none of its classes is part of the API. It may import the
/// core's exported packages, Spark and `internal`.
@org.jspecify.annotations.NullMarked
package io.zarrjet.spark.sql;
