package io.zarrjet.store.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.io.StoreException;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

/// Checks the rules alone: no request is made.
class RedirectTest {
    private static final URI SECURE = URI.create("https://127.0.0.1/a/b");

    @Test
    void httpsNeverLeadsToHttpOrAFile() {
        assertThatThrownBy(() -> Client.follow(SECURE, "http://127.0.0.1/a")).hasMessageContaining("https to http");
        assertThatThrownBy(() -> Client.follow(SECURE, "file:///a")).isInstanceOf(StoreException.class);
    }

    @Test
    void aRelativeTargetKeepsItsPlace() {
        assertThat(Client.follow(SECURE, "c d")).hasToString("https://127.0.0.1/a/c%20d");
        assertThat(Client.follow(SECURE, "?t=1")).hasToString("https://127.0.0.1/a/b?t=1");
    }

    @Test
    void credentialsFollowAStepUpToHttpsButNotAnotherHost() throws IOException {
        assertThat(Client.sharesCredentials(URI.create("http://127.0.0.1/a"), SECURE))
                .isTrue();
        assertThat(Client.sharesCredentials(SECURE, URI.create("https://other.invalid/a")))
                .isFalse();
    }
}
