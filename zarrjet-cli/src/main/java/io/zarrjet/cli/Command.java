package io.zarrjet.cli;

import java.io.IOException;

/// One subcommand. It is listed in [Commands], and built only when it is called.
interface Command {
    /// What the command takes, and its help.
    Syntax syntax();

    /// Does the work and returns the exit status. A failure is thrown, and [Failures] prints it: an
    /// [IllegalArgumentException] or [IndexOutOfBoundsException] counts as misuse.
    int run(Invocation call) throws IOException;
}
