package tmp;

import org.junit.jupiter.api.*;

public class ATest {
    /// A [String] with `a<b` and a very long line a very long line a very long line a very long line a very long line a
    /// very long line
    ///
    /// - item
    /// @param o x
    public static int f(Object o) {
        record P(int a, int b) {}
        return switch (o) {
            case P(int a, var _) when a > 0 -> a;
            case String _, Integer _ -> 2;
            default -> 1;
        };
    }

    static class B {
        B(int x) {
            if (x < 0) throw new IllegalArgumentException();
            super();
        }
    }

    @Test
    void a() {
        org.assertj.core.api.Assertions.assertThat(f("")).isEqualTo(2);
    }

    @Test
    @Tag("peers")
    void p() {}

    @Test
    @Tag("s3")
    void s() {}

    @net.jqwik.api.Property
    boolean q(@net.jqwik.api.ForAll int i) {
        return f(i) == 2;
    }
}
