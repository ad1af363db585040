/// What the jobs and the data source share. It is not part of the API, and may import the core's exported packages.
@org.jspecify.annotations.NullMarked
package io.zarrjet.spark.internal;
