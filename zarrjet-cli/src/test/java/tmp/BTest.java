package tmp;

class BTest {
    @org.junit.jupiter.api.Test
    void b() {
        org.assertj.core.api.Assertions.assertThat(ATest.f("")).isEqualTo(2);
    }
}
