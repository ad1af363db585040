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
                String place = Input.shown(path) + ": ";
                call.terminal().printError(message.startsWith(place) ? message : place + message);
                status = Main.FAILED;
                continue;
            }
            call.println(digest + "  " + Input.shown(path));
        }
        return status;
    }
}
