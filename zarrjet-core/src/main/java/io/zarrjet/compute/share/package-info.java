/// Lets several machines share one reduction. Exported only to the Spark module.
package io.zarrjet.compute.share;
