package io.zarrjet.serve.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MadeChunksTest {
    private final ChunkBudget budget = new ChunkBudget();

    /// Ones, with a fill value of 7, and damage from row 2000 on.
    private record Ones(String extents, @Nullable String block, List<Region> pulls) implements ArraySource {
        @Override
        public DataType dataType() {
            return DataType.UINT8;
        }

        @Override
        public long[] shape() {
            return numbers(extents);
        }

        @Override
        public long @Nullable [] blockShape() {
            return block == null ? null : numbers(block);
        }

        @Override
        public NdArray fillValue() {
            return NdArray.scalar(DataType.UINT8, 7);
        }

        @Override
        public void readInto(Region region, NdArray out) {
            pulls.add(region);
            if (region.start(0) >= 2000) {
                throw new CorruptDataException("damaged");
            }
            out.fill(1);
        }
    }

    private static long[] numbers(String text) {
        return Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "100000000, 1, 1048576",
        "0 5, , 1 5",
        "500 1440 2880, 1 720 1440, 1 720 1440",
        "500 100 100, , 104 100 100",
        "9 100000 100000, 1 256 256, 1 1024 1024",
        "9 100000 100000, , 1 1024 1024",
        "9 30000 30000 3, , 1 512 512 3",
        "1000 1000 1000, 1000 1000 1000, 67 1000 1000"
    })
    void chunksAreWholeBlocksAndFlat(String shape, @Nullable String block, String chunk) {
        assertThat(MadeChunkShape.of(new Ones(shape, block, List.of()))).isEqualTo(numbers(chunk));
    }

    @Test
    void aChunkIsOnePullAndHoldsItsShareUntilItIsClosed() {
        Ones source = new Ones("3000 1500", "1000 1000", new ArrayList<>());
        ServedArray array = ServedArray.of(new SourceNode.Array(source), 3, false, budget);
        assertThat(source.pulls()).isEmpty();

        try (ServedValue _ = array.open("c/0/0", ByteRange.ALL)) {
            assertThat(budget.used()).isEqualTo(1_000_000);
        }
        try (ServedValue edge = Objects.requireNonNull(array.open("c/1/1", ByteRange.ALL))) {
            NdArray chunk = NdArray.of(edge.bytes().toByteArray(), 1000, 1000);
            assertThat(chunk.view("999, 498:502").toByteArray()).containsExactly(1, 1, 7, 7);
        }
        assertThat(source.pulls())
                .containsExactly(Region.ofShape(1000, 1000), Region.of(numbers("1000 1000"), numbers("1000 500")));

        assertThatThrownBy(() -> array.open("c/2/0", ByteRange.ALL)).hasMessage("damaged");
        assertThat(array.open("c/3/0", ByteRange.ALL)).isNull();
        assertThat(budget.used()).isZero();
    }

    @Test
    void chunksThatNoClientTakesKeepNoOtherWaiting() {
        Ones source = new Ones("1 8192 8192", "1 8192 8192", new ArrayList<>());
        ServedArray large = ServedArray.of(new SourceNode.Array(source), 3, false, budget);
        ServedArray small = ServedArray.of(new SourceNode.Array(NdArray.of(new byte[] {1, 2, 3})), 3, false, budget);
        try (ServedValue _ = large.open("c/0/0/0", ByteRange.ALL);
                ServedValue _ = large.open("c/0/0/0", ByteRange.ALL);
                ServedValue next = Objects.requireNonNull(small.open("c/0", ByteRange.ALL))) {
            assertThat(next.bytes().toByteArray()).containsExactly(1, 2, 3);
            assertThat(budget.used()).isEqualTo(ChunkBudget.HALF_BYTES);
        }
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1000, true", "6000000, false"})
    void textCountsAsLongAsItIsOrElseLiesInAFile(int length, boolean inMemory) {
        String text = "a".repeat(length - 1) + "z";
        SourceNode.Array texts = new SourceNode.Array(NdArray.of(new String[] {text, text, text}));
        ServedArray array = ServedArray.of(texts, 3, false, budget);
        try (ServedValue chunk = Objects.requireNonNull(array.open("c/0", ByteRange.ALL))) {
            long size = 4 + 3 * (4L + length);
            assertThat(chunk.bytes().size()).isEqualTo(size);
            assertThat(chunk.bytes().slice(size - 2, 2).toByteArray()).containsExactly('a', 'z');
            assertThat(chunk.bytes().view(0, size) != null).isEqualTo(inMemory);
            assertThat(budget.used()).isEqualTo(inMemory ? size : 0);
        }
        assertThat(budget.used()).isZero();
    }
}
