package io.zarrjet.openpmd.tree;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// A node's attributes by type. Back ends differ in whether one value is a list, so both forms are taken.
public record Attributes(Node node) {
    public boolean has(String name) {
        return node.attributes().get(name) != null;
    }

    public String text(String name, String absent) {
        return has(name) ? single(name, texts(name)) : absent;
    }

    public double number(String name, double absent) {
        return has(name) ? single(name, list(name, Number.class, "a number")).doubleValue() : absent;
    }

    public List<String> texts(String name) {
        return list(name, String.class, "text");
    }

    public long[] integers(String name) {
        return list(name, Number.class, "whole numbers").stream()
                .mapToLong(value -> {
                    if (value.doubleValue() != (double) value.longValue()) {
                        throw wrong(name, "whole numbers");
                    }
                    return value.longValue();
                })
                .toArray();
    }

    /// One number for each axis. A single one holds for all, and any that a writer gives to spare are dropped.
    public double[] perAxis(String name, int axes, double absent) {
        List<Number> given = has(name) ? list(name, Number.class, "numbers") : List.of(absent);
        if (given.size() != 1 && given.size() < axes) {
            throw wrong(name, axes + " numbers");
        }
        double[] values = new double[axes];
        Arrays.setAll(values, axis -> given.get(given.size() == 1 ? 0 : axis).doubleValue());
        return values;
    }

    private <T> T single(String name, List<T> values) {
        if (values.size() != 1) {
            throw wrong(name, "one value");
        }
        return values.getFirst();
    }

    private <T> List<T> list(String name, Class<T> kind, String wanted) {
        Object value = node.attributes().get(name);
        if (value == null) {
            throw new InvalidMetadataException("the attribute \"" + name + "\" is missing").at(node.location());
        }
        List<T> values = new ArrayList<>();
        for (Object item : value instanceof List<?> items ? items : List.of(value)) {
            if (!kind.isInstance(item)) {
                throw wrong(name, wanted);
            }
            values.add(kind.cast(item));
        }
        return values;
    }

    public ZarrException wrong(String name, String wanted) {
        return new InvalidMetadataException("the attribute \"" + name + "\" must be " + wanted + ", not "
                        + node.attributes().get(name))
                .at(node.location());
    }

    /// An array as nested lists of the values that [Node#attributes] allows. A complex number is a list of two.
    public static Object plain(NdArray array) {
        if (array.rank() == 0) {
            return plainElement(array.get());
        }
        List<Object> items = new ArrayList<>();
        for (long i = 0; i < array.shape()[0]; i++) {
            items.add(array.rank() == 1 ? plainElement(array.get(i)) : plain(array.view(Selection.of(Index.at(i)))));
        }
        return Collections.unmodifiableList(items);
    }

    /// An element of an array, or Java arrays, lists and maps of them, as an attribute's value.
    public static Object plainElement(Object value) {
        return switch (value) {
            case Float single -> single.doubleValue();
            case Integer _, Short _, Byte _ -> ((Number) value).longValue();
            case BigInteger big -> big.bitLength() < 64 ? (Object) big.longValue() : big;
            case Complex(double real, double imaginary) -> List.of(real, imaginary);
            case byte[] bytes -> cString(bytes);
            case List<?> items -> items.stream().map(Attributes::plainElement).toList();
            case Map<?, ?> members -> {
                Map<String, Object> copy = new LinkedHashMap<>();
                members.forEach((name, member) -> copy.put(String.valueOf(name), plainElement(member)));
                yield Collections.unmodifiableMap(copy);
            }
            default -> {
                if (!value.getClass().isArray()) {
                    yield value;
                }
                yield IntStream.range(0, Array.getLength(value))
                        .mapToObj(i -> plainElement(Array.get(value, i)))
                        .toList();
            }
        };
    }

    /// A C string: UTF-8 if it is valid, else Latin-1, which loses no byte.
    public static String cString(byte[] bytes) {
        int length = 0;
        while (length < bytes.length && bytes[length] != 0) {
            length++;
        }
        String text = new String(bytes, 0, length, StandardCharsets.UTF_8);
        boolean valid = Arrays.equals(text.getBytes(StandardCharsets.UTF_8), Arrays.copyOf(bytes, length));
        return valid ? text : new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
    }
}
