/// Decodes pcodec's standalone format, as its `docs/format.md` describes it. Not exported.
///
/// A number is stored as one or two *latents*, which are unsigned integers. Each latent may be replaced by its
/// difference from a prediction, and is then stored as an entropy-coded bin and an offset in that bin. Latents of
/// every width are held in `long`s, and the bits above the width mean nothing.
///
/// It imports `io.zarrjet.codec`, its `contract` package, `io.zarrjet.nd` and `io.zarrjet.io`.
package io.zarrjet.codec.pco;
