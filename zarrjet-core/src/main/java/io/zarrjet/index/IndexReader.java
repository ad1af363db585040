package io.zarrjet.index;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// What an index says of a selection, and how much of that still holds. Any number of threads may ask at once.
///
/// A record counts only if its token is that of the value in a listing made now. Whatever has no such record must
/// be read, and so must whatever a damaged file should have told about.
final class IndexReader {
    /// A listing is given up once it has cost more than reading the selection would. An entry is taken to cost as
    /// much as so many bytes of elements.
    private static final int ENTRY_BYTES = 4096;

    private static final int ENTRIES_PER_REQUEST = 16;
    private static final int FREE_ENTRIES = 4096;

    final StoredSelection source;
    final IndexLayout layout;
    private final IndexRoot root;
    private final Work work;
    private final Region wanted;
    private final AtomicReference<@Nullable ZarrException> damage = new AtomicReference<>();

    /// Null if the index is trusted.
    private @Nullable StoreSurvey survey;

    /// Is told of a stored value, selected or not.
    interface ValueVisitor {
        /// @param value its number in its page
        /// @param records its page, or null unless that was read and has a record that holds
        void visit(int value, @Nullable IndexPage records);
    }

    private IndexReader(StoredSelection source, IndexRoot root, Work work) {
        this.source = source;
        this.root = root;
        this.work = work;
        layout = root.layout();
        Grid.Cells cells = source.array().grid().cover(source.selection().bounds());
        wanted = Region.of(cells.first(), cells.counts());
    }

    /// The answer to a question, or null if there is no index that can be used, or that would help.
    ///
    /// @param trusts whether the index is taken to be up to date where the store cannot list
    /// @param warnings is told on the calling thread why an index is passed over
    /// @param question must read no chunk, and not keep the reader
    static <T> @Nullable T ask(
            ArraySource values, boolean trusts, Consumer<String> warnings, Function<IndexReader, T> question) {
        if (!(values instanceof StoredSelection source) || !suits(source, trusts)) {
            return null;
        }
        Work work = source.array().reading(new CallControl(null), false);
        try {
            IndexRoot root = IndexRoot.read(source.array(), work);
            if (root == null) {
                return null;
            }
            IndexReader reader = new IndexReader(source, root, work);
            T answer;
            try (StoreSurvey survey =
                    new StoreSurvey(root.layout(), work.settings().budget() / 8)) {
                answer = reader.compare(survey, trusts) ? question.apply(reader) : null;
            }
            ZarrException damage = reader.damage.get();
            if (damage != null) {
                warnings.accept(damage.getMessage() + "; its chunks are read instead. Index the array again");
            }
            return answer;
        } catch (ZarrException e) {
            warnings.accept(e.getMessage() + "; the chunk index is not used");
            return null;
        }
    }

    /// An index does not tell an absent chunk from one of fill values, and a store of references has none.
    private static boolean suits(StoredSelection source, boolean trusts) {
        StoredArray array = source.array();
        return source.selection().isForward()
                && !Shapes.isEmpty(source.shape())
                && !array.settings().failsOnMissing()
                && array.store().placements() == null
                && (trusts || array.store().traits().isListable());
    }

    /// Returns false if the listing is not worth its cost.
    private boolean compare(StoreSurvey listing, boolean trusts) {
        StoredArray array = source.array();
        if (array.store().traits().isListable()) {
            double entries = FREE_ENTRIES
                    + source.selection().cellsMet(array.grid()) * ENTRIES_PER_REQUEST
                    + source.selection().cellsMet(array.chunkGrid()) * array.innerChunkBytes() / ENTRY_BYTES;
            try {
                boolean whole = listing.list(wanted, entries, work.control());
                survey = listing;
                return whole;
            } catch (PermissionDeniedException e) {
                // Many buckets may be read but not listed.
                if (!trusts) {
                    throw e;
                }
            }
        }
        if (!Arrays.equals(root.shape(), array.shape())) {
            throw new ZarrException("the array was resized after it was indexed")
                    .at(array.node().location());
        }
        return true;
    }

    /// Whether nothing has shown the index to be current.
    boolean isTrusted() {
        return survey == null;
    }

    /// The pages that meet the selection and have a stored value, in C order.
    List<long[]> pages() {
        if (survey != null) {
            return List.copyOf(survey.pages());
        }
        List<long[]> pages = new ArrayList<>(root.pages().keySet());
        pages.removeIf(page -> layout.cellsIn(page).intersect(wanted).isEmpty());
        return pages;
    }

    /// Runs jobs in parallel that each read a page.
    void inParallel(int count, IntConsumer job) {
        work.forEachRequest(count, layout.chunksPerPage() * ChunkSummary.BYTES, i -> job.accept((int) i));
    }

    /// The bounds of all of a page's chunks, or null if some have changed. It reads nothing.
    @Nullable
    ValueBounds boundsOf(long[] page) {
        IndexRoot.PageOutline outline = root.pages().get(page);
        return outline != null
                        && StoreSurvey.match(outline.digest(), survey == null ? outline.digest() : survey.digest(page))
                ? outline.bounds()
                : null;
    }

    /// Visits a page's values in C order.
    ///
    /// @param withRecords whether they are wanted. Without a listing, only they tell which values are stored.
    void forEachValue(long[] page, boolean withRecords, ValueVisitor visitor) {
        long[] listed = survey == null ? null : survey.values(page).tokens();
        IndexPage records = (withRecords || listed == null) && root.pages().containsKey(page) ? read(page) : null;
        for (int value = 0; value < layout.valuesPerPage(); value++) {
            long recorded = records == null ? StoreSurvey.UNKNOWN : records.token(value);
            long token = listed == null ? recorded : listed[value];
            if (token != StoreSurvey.ABSENT) {
                visitor.visit(value, StoreSurvey.match(token, recorded) ? records : null);
            }
        }
    }

    /// Whether a stored value holds selected elements.
    boolean isSelected(long[] cell) {
        return Regions.holds(wanted, cell) && selectedIn(source.array().grid().region(cell)) != null;
    }

    /// The part of the selection that comes from a region of the array, or null if there is none.
    @Nullable
    Region selectedIn(Region inArray) {
        List<Region> parts = inArray.isEmpty() ? List.of() : source.selection().regionsOf(inArray);
        return parts.isEmpty() ? null : parts.getFirst();
    }

    private @Nullable IndexPage read(long[] page) {
        try {
            return IndexPage.read(layout, page, work);
        } catch (ZarrException e) {
            damage.compareAndSet(null, e);
            return null;
        }
    }
}
