/// Builds datasets from files, and grows them: joining and appending.
///
/// It builds on `copy` and `dataset`, and keeps what the numbers mean where files store them differently.
package io.zarrjet.join;
