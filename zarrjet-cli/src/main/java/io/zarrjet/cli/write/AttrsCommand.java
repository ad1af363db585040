package io.zarrjet.cli.write;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// `zarrjet attrs`.
public final class AttrsCommand implements Command {
    private static final Option<Setting> SET = Option.of(
            "--set",
            "NAME=TEXT",
            "Give an attribute a text. May be repeated.",
            text -> Setting.parse(text, same -> same));
    private static final Option<Setting> SET_JSON = Option.of(
            "--set-json",
            "NAME=JSON",
            "Give an attribute a number, a list or any other JSON value. May be repeated.",
            text -> Setting.parse(text, ZarrNode::parseAttribute));
    private static final Option<String> DELETE =
            Option.text("--delete", "NAME", "Remove an attribute. May be repeated.");

    private static final String FILL = "_FillValue";

    /// Readers of CF data fail on these, or pass them over, if they are text.
    private static final Set<String> NUMERIC = Set.of(
            "scale_factor",
            "add_offset",
            "missing_value",
            FILL,
            "valid_min",
            "valid_max",
            "valid_range",
            "actual_range");

    private record Setting(String name, @Nullable Object value) {
        static Setting parse(String text, Function<String, @Nullable Object> reader) {
            int equals = text.indexOf('=');
            if (equals < 1) {
                throw new IllegalArgumentException(ElementText.json(text) + " is no NAME=VALUE");
            } else if (text.indexOf(0xfffd) >= 0) {
                // What Java puts in the place of bytes that the locale cannot decode.
                throw new IllegalArgumentException("the text is not in the locale's encoding; set LC_ALL=C.UTF-8");
            }
            return new Setting(text.substring(0, equals), reader.apply(text.substring(equals + 1)));
        }
    }

    @Override
    public Syntax syntax() {
        return new Syntax("Print the attributes of an array or a group as JSON, or change them.")
                .paragraph("All changes are made in one step, and then in the consolidated metadata above.")
                .operand("PATH", "An array or a group. Only a Zarr can be changed.")
                .options(SET, SET_JSON, DELETE)
                .writes()
                .example("zarrjet attrs era.zarr/t2m")
                .example("zarrjet attrs era.zarr/t2m --set units=K --set-json 'valid_range=[150, 350]' --delete note");
    }

    @Override
    public int run(Invocation call) {
        if (call.has(SET) || call.has(SET_JSON) || call.has(DELETE)) {
            change(call);
        } else {
            try (OpenedSource source = Sources.open(call.operand(0), call.options())) {
                print(call, source.root().attributes());
            }
        }
        return ExitStatus.OK;
    }

    private static void print(Invocation call, Map<String, ? extends @Nullable Object> attributes) {
        int left = attributes.size();
        call.println(left == 0 ? "{}" : "{");
        for (Map.Entry<String, ? extends @Nullable Object> attribute : attributes.entrySet()) {
            call.println("  " + ElementText.json(attribute.getKey()) + ": " + ElementText.json(attribute.getValue())
                    + (--left > 0 ? "," : ""));
        }
        if (!attributes.isEmpty()) {
            call.println("}");
        }
    }

    private static void change(Invocation call) {
        Set<String> removed = new LinkedHashSet<>(call.all(DELETE));
        Set<String> named = new HashSet<>(removed);
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        for (Option<Setting> option : List.of(SET, SET_JSON)) {
            for (Setting setting : call.all(option)) {
                if (!named.add(setting.name)) {
                    throw new IllegalArgumentException("the attribute " + setting.name + " is named twice");
                }
                changes.put(setting.name, setting.value);
            }
        }
        for (Setting setting : call.all(SET)) {
            if (NUMERIC.contains(setting.name)
                    && String.valueOf(setting.value).matches("(?i)[-+]?([\\d.]+(e[-+]?\\d+)?|nan|inf(inity)?)|\\[.*")) {
                throw new IllegalArgumentException("--set would make " + setting.name + " a text; use --set-json");
            }
        }
        try (ZarrNode node = WritableZarr.open(call.operand(0), call.writeOptions())) {
            for (String name : removed) {
                if (!node.attributes().containsKey(name)) {
                    call.warn("there is no attribute " + name + " to delete");
                }
            }
            if (node instanceof ZarrArray array && named.contains(FILL)) {
                spellFill(call, array, changes);
            }
            node.updateAttributes(changes, removed);
        }
    }

    /// In Zarr v3, xarray opens no dataset unless the marker of real numbers is the Base64 of a little-endian
    /// double. In v2 it takes the fill value for the marker.
    private static void spellFill(Invocation call, ZarrArray array, Map<String, @Nullable Object> changes) {
        if (array.dimensionNames().stream().noneMatch(Objects::nonNull)) {
            return;
        }
        if (array.zarrFormat() == 2 && array.metadata().get("fill_value") != null) {
            call.warn("in Zarr v2 the array's fill value, and not " + FILL
                    + ", marks what is missing; missing_value adds a mark");
        } else if (array.zarrFormat() == 3
                && array.dataType().kind() == DataType.Kind.FLOAT
                && changes.get(FILL) instanceof Number mark) {
            double[] one = {mark.doubleValue()};
            changes.put(FILL, Base64.getEncoder().encodeToString(NdArray.of(one).toByteArray()));
        }
    }
}
