package io.zarrjet.openpmd;

import java.util.Arrays;
import java.util.Objects;

/// The coordinates along one axis of a [Field], in metres.
public final class Axis {
    private final String name;
    private final long stored;
    private final double start;
    private final double spacing;
    private final boolean mirrored;

    Axis(String name, long stored, double start, double spacing, boolean mirrored) {
        this.name = name;
        this.stored = stored;
        this.start = start;
        this.spacing = spacing;
        this.mirrored = mirrored;
    }

    /// This radius, with its mirror image before it.
    Axis mirroredAs(String label) {
        return new Axis(label, stored, start, spacing, true);
    }

    /// The label, such as `x` or `r`.
    public String name() {
        return name;
    }

    /// The number of points. In thetaMode the radius crosses the whole cylinder, and has twice the stored number.
    public long size() {
        return mirrored ? 2 * stored : stored;
    }

    /// The distance between neighbours, apart from the two that face each other across the cylinder's axis.
    public double spacing() {
        return spacing;
    }

    /// The position of a point, with the component's staggering.
    public double coordinate(long index) {
        Objects.checkIndex(index, size());
        double distance = start + (double) storedIndex(index) * spacing;
        return mirrored && index < stored ? -distance : distance;
    }

    long storedIndex(long index) {
        return !mirrored ? index : index < stored ? stored - 1 - index : index - stored;
    }

    /// The positions of all points.
    public double[] coordinates() {
        double[] all = new double[Math.toIntExact(size())];
        Arrays.setAll(all, this::coordinate);
        return all;
    }

    @Override
    public String toString() {
        return name + "[" + size() + "]";
    }
}
