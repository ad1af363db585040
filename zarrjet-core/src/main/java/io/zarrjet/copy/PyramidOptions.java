package io.zarrjet.copy;

import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.pyramid.ImageAxes;
import io.zarrjet.copy.pyramid.LabelTarget;
import io.zarrjet.copy.pyramid.LevelFactors;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.downsample.Factors;
import io.zarrjet.ome.PixelSizes;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;

/// Makes a copy write an OME-Zarr image: the source at its full size, and coarser levels of it, in one pass.
/// Immutable.
///
/// ```java
/// CopyOptions options = CopyOptions.defaults().withPyramid(PyramidOptions.defaults().withLevels(5));
/// try (ZarrCopy copy = ZarrCopy.open("stack.ome.tif", "stack.ome.zarr", options)) {
///     copy.run();
/// }
/// ```
///
/// The source is an array, an OME-Zarr image, or a group with only one of those. The image's axes are in the order
/// t, c, z, y, x. What is not named here comes from the source, or is chosen to suit a viewer.
public final class PyramidOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final PyramidOptions DEFAULTS = new PyramidOptions(new CopySettings.Pyramid());

    final CopySettings.Pyramid settings;

    private PyramidOptions(CopySettings.Pyramid settings) {
        this.settings = settings;
    }

    /// Options that leave every choice to the source.
    public static PyramidOptions defaults() {
        return DEFAULTS;
    }

    private PyramidOptions with(Consumer<CopySettings.Pyramid> change) {
        return new PyramidOptions(settings.with(change));
    }

    /// The number of levels, from 1 to 32, which counts the full one. By default they go on until one is about a
    /// chunk.
    public PyramidOptions withLevels(int levels) {
        if (levels < 1 || levels > LevelFactors.MAX_LEVELS) {
            throw new IllegalArgumentException(
                    "an image has 1 to " + LevelFactors.MAX_LEVELS + " levels, not " + levels);
        }
        return with(next -> next.levels = levels);
    }

    /// By how much each level is coarser than the one before: a factor for each axis of space, or for every axis,
    /// in the source's order. By default space is halved, but an axis with larger pixels waits for the others.
    public PyramidOptions withFactors(long... factors) {
        Factors.check(factors, factors.length);
        return with(next -> next.factors = factors.clone());
    }

    /// The size of a pixel of the full level, on the axes that [#withFactors] takes.
    public PyramidOptions withScale(double... scale) {
        if (!Arrays.stream(scale).allMatch(PixelSizes::isValid)) {
            throw new IllegalArgumentException("a scale is positive and finite, unlike " + Arrays.toString(scale));
        }
        return with(next -> next.scale = scale.clone());
    }

    /// The unit of the scale in space, such as `micrometer` or `nm`. It converts nothing.
    public PyramidOptions withUnit(String unit) {
        String name = PixelSizes.unitOf(unit);
        if (name == null) {
            throw new IllegalArgumentException("a unit is a length, such as micrometer");
        }
        return with(next -> next.unit = name);
    }

    /// What the source's axes are, in its order: a letter for each, as in `zcyx`. Beside t, c, z, y and x there is
    /// `s` for the samples of a pixel, such as red, green and blue, which become channels too.
    public PyramidOptions withAxes(String axes) {
        String letters = ImageAxes.check(axes.replace(",", "").strip().toLowerCase(Locale.ROOT));
        return with(next -> next.axes = letters);
    }

    /// How a level is made from the one before. The default is the mean, and the mode for labels and for
    /// the indices of a palette.
    public PyramidOptions withMethod(Downsampling method) {
        return with(next -> next.method = method);
    }

    /// Adds the source as a label image of this name to the image that is at the destination, which must be a path
    /// or URL. It takes that image's levels, scales and format. Overwriting and resuming concern the label alone.
    public PyramidOptions withLabels(String name) {
        LabelTarget.checkName(name);
        return with(next -> next.labels = name);
    }

    /// The choices, spelled as on the command line.
    @Override
    public String toString() {
        return settings.toString();
    }
}
