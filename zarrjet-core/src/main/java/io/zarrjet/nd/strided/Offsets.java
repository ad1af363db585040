package io.zarrjet.nd.strided;

/// Visits the elements of a view one by one, in C order.
public final class Offsets {
    private Offsets() {}

    public interface Visitor {
        /// @param position the element's number in C order
        /// @param offset its place in the view's memory
        void visit(long position, long offset);
    }

    public static void forEach(View view, Visitor visitor) {
        if (Shapes.isEmpty(view.extents())) {
            return;
        }
        Walk walk = new Walk(view, view, false);
        long position = 0;
        do {
            for (long row = 0; row < walk.rows; row++) {
                for (long column = 0; column < walk.columns; column++) {
                    visitor.visit(position++, walk.to + row * walk.toRow + column * walk.toColumn);
                }
            }
        } while (walk.next());
    }
}
