/// Arrays as ImgLib2 images and back: start at [io.zarrjet.imglib2.ZarrImages]. It may import the core's exported
/// packages, ImgLib2 and Caffeine.
package io.zarrjet.imglib2;
