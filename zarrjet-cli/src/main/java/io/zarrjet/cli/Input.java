package io.zarrjet.cli;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.npy.Npy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/// The values that an operand names: a Zarr array or a `.npy` file.
record Input(ArraySource values) implements AutoCloseable {
    static boolean isNpy(String location) {
        return shown(location).toLowerCase(Locale.ROOT).endsWith(".npy")
                && (location.contains("://") || !Files.isDirectory(Path.of(location)));
    }

    static Input open(String location, ZarrOptions options) {
        return new Input(isNpy(location) ? Npy.open(location, options.store()) : Zarr.openArray(location, options));
    }

    @Override
    public void close() {
        if (values instanceof Npy file) {
            file.close();
        } else if (values instanceof ZarrArray array) {
            array.close();
        }
    }

    /// An operand as it may be printed: a URL loses its password and query, which may be secrets.
    static String shown(String path) {
        int host = path.indexOf("://") + 3;
        if (host < 3) {
            return path;
        }
        String rest = path.substring(host);
        String authority = rest.substring(0, firstOf(rest, "/?#"));
        int colon = authority.lastIndexOf(':');
        // A colon without a port belongs to a password with a bare slash in it, as AWS secrets have.
        boolean cutShort = colon > authority.lastIndexOf('@')
                && colon > authority.lastIndexOf(']')
                && !authority.substring(colon + 1).chars().allMatch(Character::isDigit);
        rest = rest.substring((cutShort ? rest : authority).lastIndexOf('@') + 1);
        return path.substring(0, host) + rest.substring(0, firstOf(rest, "?"));
    }

    private static int firstOf(String text, String characters) {
        int at = 0;
        while (at < text.length() && characters.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }
}
