package io.zarrjet.examples;

import io.zarrjet.ArrayAppender;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/// Records the frames of a camera, and the time of each, for as long as they come.
///
/// The arrays start empty and grow. An appender stores each shard once, when it is full, so a recording of any length
/// takes the memory of one layer of chunks.
public final class CameraStream implements AutoCloseable {
    private static final DataType TIME = DataType.datetime("us", 1);

    private final ZarrGroup recording;
    private final ArrayAppender frames;
    private final ArrayAppender times;
    private final int height;
    private final int width;

    /// Starts a recording at a path or URL where there is nothing yet.
    public CameraStream(String location, int height, int width) {
        this.height = height;
        this.width = width;
        recording = Zarr.createGroup(location);
        frames = Zarr.newArray(DataType.UINT16, 0, height, width)
                .dimensionNames("frame", "y", "x")
                .chunks(4, height, width)
                .shards(32, height, width)
                .compressor(Compressor.blosc("lz4"))
                .create(recording, "frames")
                .appender(0);
        times = Zarr.newArray(TIME, 0)
                .dimensionNames("frame")
                .chunks(32)
                .create(recording, "times")
                .appender(0);
    }

    /// Takes a frame. The camera may fill `pixels` again as soon as this returns.
    public void record(short[] pixels, Instant taken) {
        frames.append(NdArray.of(pixels, height, width));
        times.append(NdArray.scalar(TIME, taken));
    }

    /// Stores the last frames.
    @Override
    public void close() {
        try (recording;
                frames;
                times) {
            recording.updateAttributes(Map.of("exposures", frames.extent()));
        }
    }

    /// Records a test pattern that moves by one pixel a frame, at 25 frames a second.
    public static void main(String[] args) {
        if (args.length != 2) {
            System.err.println("usage: CameraStream OUTPUT FRAMES");
            System.exit(2);
        }
        short[] sensor = new short[120 * 160];
        Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        try (CameraStream camera = new CameraStream(args[0], 120, 160)) {
            for (int frame = 0; frame < Integer.parseInt(args[1]); frame++) {
                for (int pixel = 0; pixel < sensor.length; pixel++) {
                    sensor[pixel] = (short) (pixel + frame);
                }
                camera.record(sensor, start.plusMillis(40L * frame));
            }
        }
    }
}
