package io.zarrjet.spark.sql;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.nd.Region;
import io.zarrjet.search.ChunkIndex;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Search;
import io.zarrjet.spark.internal.Ranges;
import io.zarrjet.spark.sql.TableLayout.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/// Finds, on the driver, where the arrays' chunk indexes leave room for rows that pass filters on their values.
/// Spark still applies the filters to those rows.
///
/// A result has the blocks that are left, by number, each with the indices that are left on each dimension. Null
/// stands for all.
final class ValuePruning implements AutoCloseable {
    /// The result travels with every task, so a filter that leaves more is not used.
    private static final int MAX_BLOCKS = 1 << 16;

    private static final List<DataType> EXACT_AS_DOUBLE =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.FloatType);

    private final TableLayout layout;
    private final RowBlocks blocks;
    private @Nullable OpenedSource root;

    private ValuePruning(TableLayout layout, RowBlocks blocks) {
        this.layout = layout;
        this.blocks = blocks;
    }

    /// The blocks, narrowed to where all filters may hold.
    static RowBlocks narrow(TableLayout layout, RowBlocks blocks, List<Expression> filters) {
        try (ValuePruning pruning = new ValuePruning(layout, blocks)) {
            Map<Long, Ranges[]> left = null;
            for (Expression filter : filters) {
                left = both(left, pruning.of(filter));
            }
            return left == null ? blocks : blocks.only(left);
        }
    }

    private @Nullable Map<Long, Ranges[]> of(Expression filter) {
        if (filter instanceof And and) {
            return both(of(and.left()), of(and.right()));
        } else if (filter instanceof Or or) {
            Map<Long, Ranges[]> left = of(or.left());
            return left == null ? null : either(left, of(or.right()));
        } else if (filter instanceof BinaryComparison comparison) {
            String symbol = comparison.symbol();
            String mirrored = symbol.startsWith("<") ? symbol.replace('<', '>') : symbol.replace('>', '<');
            return comparison.right() instanceof Literal
                    ? of(comparison.left(), symbol, comparison.right())
                    : of(comparison.right(), mirrored, comparison.left());
        }
        return null;
    }

    private @Nullable Map<Long, Ranges[]> of(Expression value, String symbol, Expression constant) {
        Field field = fieldOf(value);
        if (field == null
                || !List.of("<", "<=", "=", ">=", ">").contains(symbol)
                || !(constant instanceof Literal literal && literal.value() instanceof Number number)
                || Double.isNaN(number.doubleValue())) {
            return null;
        }
        if (root == null) {
            root = layout.options().open(ZarrOptions.readOnly());
        }
        ColumnArray array = layout.open(root, field);
        boolean real = array.dataType().kind() == io.zarrjet.nd.DataType.Kind.FLOAT;
        // A criterion rounds its number to the elements' type. One that may be moved by that has to be included.
        double edge = number.doubleValue();
        boolean keeps = edge == 0
                || (edge == (float) edge
                        && Math.abs(edge) < 1 << 24
                        && !(real && array.dataType().itemSize() == 2));
        String operator = symbol.equals("=") ? "==" : keeps || symbol.endsWith("=") ? symbol : symbol + "=";
        Map<Long, Ranges[]> left =
                candidates(array, field, operator + (number instanceof Float ? edge : (Object) number));
        // To Spark, a NaN that is not made null is greater than any number.
        return left != null && real && !field.nullable() && symbol.startsWith(">")
                ? either(left, candidates(array, field, "nan"))
                : left;
    }

    /// The column of numbers that an expression gives unchanged, if it is an array's.
    private @Nullable Field fieldOf(Expression value) {
        Expression plain = value instanceof Cast cast
                        && cast.dataType().equals(DataTypes.DoubleType)
                        && EXACT_AS_DOUBLE.contains(cast.child().dataType())
                ? cast.child()
                : value;
        return layout.fields().stream()
                .filter(field ->
                        plain instanceof Attribute column && field.name().equals(column.name()))
                .filter(field -> field.array() != null && field.type() instanceof NumericType)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Map<Long, Ranges[]> candidates(ColumnArray array, Field field, String condition) {
        if (array.node().zarr() == null || !ChunkIndex.supports(array.dataType())) {
            return null;
        }
        Search search = Search.of(array.node().values(), Criterion.parse(condition))
                .withPacking(new CfDecoding(array, layout.options()).packing())
                .withTrustIndex(layout.options().trustIndex());
        Map<Long, Ranges[]> left = new HashMap<>();
        try (Stream<Region> regions = search.candidates()) {
            for (Iterator<Region> rest = regions.iterator(); rest.hasNext(); ) {
                Region region = rest.next();
                Ranges[] box = Arrays.stream(layout.shape())
                        .mapToObj(extent -> Ranges.of(0, extent))
                        .toArray(Ranges[]::new);
                for (int own = 0; own < region.rank(); own++) {
                    box[field.axes()[own]] = Ranges.of(region.start(own), region.end(own));
                }
                if (region.equals(Region.ofShape(array.shape()))) {
                    return null;
                }
                Iterator<Long> met = blocks.numbersIn(box).iterator();
                while (met.hasNext() && left.size() <= MAX_BLOCKS) {
                    left.merge(met.next(), box, (one, other) -> combine(one, other, Ranges::or));
                }
                if (left.size() > MAX_BLOCKS) {
                    return null;
                }
            }
        }
        return left;
    }

    private static @Nullable Map<Long, Ranges[]> both(
            @Nullable Map<Long, Ranges[]> one, @Nullable Map<Long, Ranges[]> other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        one.keySet().retainAll(other.keySet());
        other.forEach((number, box) -> one.computeIfPresent(number, (_, own) -> combine(own, box, Ranges::and)));
        return one;
    }

    private static @Nullable Map<Long, Ranges[]> either(Map<Long, Ranges[]> one, @Nullable Map<Long, Ranges[]> other) {
        if (other == null) {
            return null;
        }
        other.forEach((number, box) -> one.merge(number, box, (own, theirs) -> combine(own, theirs, Ranges::or)));
        return one;
    }

    private static Ranges[] combine(Ranges[] one, Ranges[] other, BinaryOperator<Ranges> how) {
        Ranges[] result = new Ranges[one.length];
        Arrays.setAll(result, axis -> how.apply(one[axis], other[axis]));
        return result;
    }

    @Override
    public void close() {
        if (root != null) {
            root.close();
        }
    }
}
