package io.zarrjet.cli.image;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.image.ColorMap;

/// How a command takes `--colormap`.
public final class ColourFlags {
    public static final Option<String> MAP = Option.choice(
            "--colormap",
            "The colours. The default is viridis; diverging is centred on zero.",
            ColorMap.names().toArray(String[]::new));

    private ColourFlags() {}

    public static ColorMap chosen(Invocation call, ColorMap otherwise) {
        return call.has(MAP) ? ColorMap.named(call.require(MAP)) : otherwise;
    }
}
