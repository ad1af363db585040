package io.zarrjet.cli;

import io.zarrjet.ZarrOptions;
import io.zarrjet.inspect.Digest;

/// `zarrjet digest`.
final class DigestCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax("Print a SHA-256 of each array's values, which no layout or codec changes.")
                .operand("PATH...", "Arrays or .npy files. If one fails, the rest go on.")
                .reads()
                .example("zarrjet digest scan.zarr s3://bucket/scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        ZarrOptions options = call.options();
        int status = Main.OK;
        for (String path : call.operands()) {
            String digest;
            try (Input input = Input.open(path, options);
                    Progress progress = new Progress(
                            call.terminal(),
                            "Hashing",
                            input.values().dataType().itemSize())) {
                digest = Digest.of(input.values(), progress);
            } catch (RuntimeException | OutOfMemoryError e) {
                if (Failures.isInterruption(e)) {
                    throw e;
                }
                String message = Failures.describe(e);
                String place = shown(path) + ": ";
                call.terminal().printError(message.startsWith(place) ? message : place + message);
                status = Main.FAILED;
                continue;
            }
            call.println(digest + "  " + shown(path));
        }
        return status;
    }

    /// A URL loses its password and query, which may be secrets.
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
