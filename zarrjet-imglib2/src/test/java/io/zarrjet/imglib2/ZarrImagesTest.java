package io.zarrjet.imglib2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.imglib2.Cursor;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.converter.Converters;
import net.imglib2.img.Img;
import net.imglib2.img.ImgFactory;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.array.ArrayImgFactory;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.img.basictypeaccess.array.ShortArray;
import net.imglib2.img.cell.CellImgFactory;
import net.imglib2.img.planar.PlanarImgFactory;
import net.imglib2.type.logic.BitType;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.type.numeric.integer.Unsigned12BitType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.view.Views;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ZarrImagesTest {
    /// 5 x 7 x 11, in 3 x 3 x 3 chunks, where each element is 40000 plus its position in C order.
    private static ZarrArray volume() {
        short[] values = new short[5 * 7 * 11];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) (40000 + i);
        }
        ZarrArray array = Zarr.newArray(DataType.UINT16, 5, 7, 11)
                .chunks(2, 3, 4)
                .fillValue(9)
                .create(Store.memory());
        array.write(NdArray.of(values, 5, 7, 11));
        return array;
    }

    private static NdArray stored(RandomAccessibleInterval<?> image) {
        ArraySource source = ZarrImages.source(image);
        ZarrArray array = Zarr.newArrayLike(source).autoChunks(64).create(Store.memory());
        array.write(source);
        return array.read();
    }

    static List<DataType> types() {
        return List.of(
                DataType.BOOL,
                DataType.INT8,
                DataType.UINT8,
                DataType.INT16,
                DataType.UINT16,
                DataType.INT32,
                DataType.UINT32,
                DataType.INT64,
                DataType.UINT64,
                DataType.FLOAT32,
                DataType.FLOAT64,
                DataType.COMPLEX64,
                DataType.COMPLEX128);
    }

    @ParameterizedTest
    @MethodSource("types")
    void aVolumeWithThreeDifferentExtentsComesBackBitForBit(DataType type) {
        byte[] bytes = new byte[5 * 7 * 11 * type.itemSize()];
        new Random(1).nextBytes(bytes);
        for (int i = 0; type.equals(DataType.BOOL) && i < bytes.length; i++) {
            bytes[i] &= 1;
        }
        ZarrArray array =
                Zarr.newArray(type, 5, 7, 11).chunks(2, 3, 4).shards(4, 3, 8).create(Store.memory());
        array.write(NdArray.wrap(type, MemorySegment.ofArray(bytes), 5, 7, 11));

        RandomAccessibleInterval<?> image = ZarrImages.image(array);
        NdArray back = stored(image);

        assertThat(image.dimensionsAsLongArray()).containsExactly(11, 7, 5);
        assertThat(back.dataType()).isEqualTo(type);
        assertThat(back.shape()).containsExactly(5, 7, 11);
        assertThat(back.toByteArray()).isEqualTo(bytes);
    }

    @Test
    void theAxesAreReversed() {
        Cursor<UnsignedShortType> cursor =
                ZarrImages.image(volume(), new UnsignedShortType()).localizingCursor();
        int seen = 0;
        for (; cursor.hasNext(); seen++) {
            assertThat(cursor.next().get())
                    .isEqualTo(40000
                            + 77 * cursor.getIntPosition(2)
                            + 11 * cursor.getIntPosition(1)
                            + cursor.getIntPosition(0));
        }
        assertThat(seen).isEqualTo(385);
    }

    @Test
    void nothingIsReadUntilTouchedAndEachChunkOnceByAllThreads() {
        ZarrArray array = Zarr.openArray(volume().store());
        RandomAccessibleInterval<UnsignedShortType> image = ZarrImages.image(array, new UnsignedShortType());
        assertThat(array.counters().storeReads()).isZero();

        assertThat(image.getAt(1, 1, 1).get()).isEqualTo(40089);
        assertThat(array.counters().storeReads()).isEqualTo(1);

        IntStream.range(0, 8).parallel().forEach(_ -> image.forEach(UnsignedShortType::get));
        assertThat(array.counters().storeReads()).isEqualTo(27);
    }

    @Test
    void aSmallCacheForgetsCells() {
        ZarrArray array = Zarr.openArray(volume().store());
        RandomAccessibleInterval<UnsignedShortType> image = ZarrImages.image(array, new UnsignedShortType(), 1000);
        image.forEach(UnsignedShortType::get);
        image.forEach(UnsignedShortType::get);
        assertThat(array.counters().storeReads()).isGreaterThanOrEqualTo(27 + 24);
    }

    @Test
    void anAxisPastTwoToThe31HoldsItsPixels() {
        ZarrArray array = Zarr.newArray(DataType.INT32, 3, 1L << 33)
                .chunks(2, 16)
                .fillValue(-1)
                .create(Store.memory());
        array.fill(Selection.parse("2, -1"), 7);
        RandomAccessibleInterval<IntType> image = ZarrImages.image(array, new IntType());
        assertThat(image.getAt((1L << 33) - 1, 2).get()).isEqualTo(7);
        assertThat(image.getAt((1L << 33) - 2, 2).get()).isEqualTo(-1);
    }

    @Test
    void halfFloatsWidenAndSelectionsAreImagesToo() {
        NdArray half = NdArray.allocate(DataType.FLOAT16, 2, 3);
        half.set(1.5, 1, 2);
        assertThat(ZarrImages.image(half, new FloatType()).getAt(2, 1).get()).isEqualTo(1.5f);
        ArraySource plane = volume().select(Selection.parse("3, :, ::2"));
        assertThat(ZarrImages.image(plane, new UnsignedShortType()).getAt(5, 6).get())
                .isEqualTo(40000 + 3 * 77 + 66 + 10);
    }

    @Test
    void viewsAreStoredAsTheyLook() {
        RandomAccessibleInterval<UnsignedShortType> image = ZarrImages.image(volume(), new UnsignedShortType());
        for (RandomAccessibleInterval<UnsignedShortType> view : List.of(
                Views.translate(image, -3, 100, 5),
                Views.permute(image, 0, 2),
                Views.invertAxis(image, 1),
                Views.hyperSlice(image, 1, 4),
                Views.expandMirrorSingle(image, 2, 1, 3),
                Views.subsample(image, 2),
                Converters.convert2(image, (in, out) -> out.set(in.get() / 2), UnsignedShortType::new))) {
            IntStream.Builder expected = IntStream.builder();
            Views.flatIterable(view).forEach(pixel -> expected.add(pixel.get()));
            NdArray back = stored(view);
            assertThat(back.shape()).isEqualTo(Axes.reversed(view.dimensionsAsLongArray()));
            assertThat(back.toIntArray()).isEqualTo(expected.build().toArray());
        }
    }

    @Test
    void storedPixelsAreCopiedByRowsAndNeverOneByOne() {
        short[] values = new short[301 * 203 * 7];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) (i * 31);
        }
        ArrayImg<UnsignedShortType, ShortArray> image = ArrayImgs.unsignedShorts(
                new ShortArray(values) {
                    @Override
                    public short getValue(int index) {
                        throw new AssertionError("a single pixel was read");
                    }
                },
                301,
                203,
                7);
        try (NdArray out = NdArray.allocate(DataType.UINT16, 7, 203, 301)) {
            ZarrImages.source(Views.translate(image, 1, 2, 3)).readInto(Region.ofShape(7, 203, 301), out);
            assertThat(out.toShortArray()).isEqualTo(values);
        }
    }

    @Test
    void complexImagesOfEveryLayoutKeepBothParts() {
        ComplexFloatType type = new ComplexFloatType();
        for (ImgFactory<ComplexFloatType> factory :
                List.of(new ArrayImgFactory<>(type), new PlanarImgFactory<>(type), new CellImgFactory<>(type, 2))) {
            Img<ComplexFloatType> image = factory.create(5, 4, 3);
            image.getAt(3, 2, 1).set(1.5f, -2f);
            assertThat(stored(image).get(1, 2, 3)).isEqualTo(new Complex(1.5, -2));
            assertThat(stored(Views.translate(image, -7, 1, 2)).toByteArray())
                    .isEqualTo(stored(image).toByteArray());
        }
    }

    @Test
    void packedPixelsWiden() {
        Img<BitType> bits = ArrayImgs.bits(3, 2);
        bits.getAt(2, 0).set(true);
        assertThat(stored(bits).toBooleanArray()).containsExactly(false, false, true, false, false, false);
        Img<Unsigned12BitType> twelve = ArrayImgs.unsigned12Bits(2, 2);
        twelve.getAt(0, 1).set(4095);
        assertThat(stored(twelve).dataType()).isEqualTo(DataType.UINT16);
        assertThat(stored(twelve).toIntArray()).containsExactly(0, 0, 4095, 0);
    }

    @Test
    void aDamagedChunkThrowsEveryTime() {
        ZarrArray array = volume();
        array.chunks().writeBytes(new long[] {0, 0, 1}, ByteSource.of(MemorySegment.ofArray(new byte[9])));
        RandomAccessibleInterval<UnsignedShortType> image = ZarrImages.image(array, new UnsignedShortType());
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> image.getAt(5, 0, 0).get())
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining("c/0/0/1");
        }
    }

    @Test
    void misuseIsRefused() {
        assertThatThrownBy(() -> ZarrImages.image(volume(), new FloatType()))
                .hasMessage("an array of uint16 has pixels of UnsignedShortType, not FloatType");
        assertThatThrownBy(() -> ZarrImages.image(NdArray.of(new String[] {"a"})))
                .hasMessage("ImgLib2 has no pixel type for string");
        assertThatThrownBy(() -> ZarrImages.image(NdArray.allocate(DataType.INT8, 3, 0)))
                .hasMessageContaining("[3, 0]");
        assertThatThrownBy(() -> ZarrImages.image(volume(), new UnsignedShortType())
                        .getAt(0, 0, 0)
                        .set(1))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(
                        () -> ZarrImages.source(ArrayImgs.ints(2)).readInto(Region.ofShape(3), NdArray.of(new int[3])))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }
}
