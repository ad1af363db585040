package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Converts single elements to and from the objects that [NdArray] lists.
final class Elements {
    private Elements() {}

    static Object get(View view, DataType type, long at) {
        MemorySegment memory = view.memory();
        return switch (type.kind()) {
            case BOOL -> Numbers.getLong(type, memory, at) != 0;
            case INT, UINT, DATETIME, TIMEDELTA -> {
                long bits = Numbers.getLong(type, memory, at);
                yield type.equals(DataType.UINT64) ? new BigInteger(Long.toUnsignedString(bits)) : (Object) bits;
            }
            case FLOAT -> {
                double value = Numbers.getDouble(type, memory, at);
                yield type.itemSize() == 8 ? (Object) value : (Object) (float) value;
            }
            case COMPLEX -> {
                DataType part = Numbers.partOf(type);
                yield new Complex(
                        Numbers.getDouble(part, memory, at), Numbers.getDouble(part, memory, at + part.itemSize()));
            }
            case STRING, FIXED_STRING -> getString(view, type, at);
            case BYTES, FIXED_BYTES, RAW -> getBytes(view, type, at);
            case STRUCT -> getRecord(view, type, at);
        };
    }

    private static Map<String, Object> getRecord(View view, DataType type, long start) {
        Map<String, Object> members = new LinkedHashMap<>();
        long at = start;
        for (DataType.Field field : type.fields()) {
            List<Object> values = new ArrayList<>();
            for (long end = at + field.byteSize(); at < end; at += field.type().itemSize()) {
                values.add(get(view, field.type(), at));
            }
            members.put(field.name(), field.shape().isEmpty() ? values.getFirst() : values);
        }
        return members;
    }

    static String getString(View view, DataType type, long at) {
        return switch (type.kind()) {
            case STRING, BYTES, FIXED_BYTES -> new String(getBytes(view, type, at), StandardCharsets.UTF_8);
            case FIXED_STRING -> {
                MemorySegment text = unpadded(view.memory().asSlice(at, type.itemSize()), 4);
                StringBuilder string = new StringBuilder();
                for (int codePoint : text.toArray(Layouts.INT)) {
                    string.appendCodePoint(Character.isValidCodePoint(codePoint) ? codePoint : 0xfffd);
                }
                yield string.toString();
            }
            default -> throw new IllegalArgumentException(type + " elements are not text");
        };
    }

    static byte[] getBytes(View view, DataType type, long at) {
        MemorySegment bytes =
                type.isVariableLength() ? view.item(at) : view.memory().asSlice(at, type.itemSize());
        return (type.kind() == DataType.Kind.FIXED_BYTES ? unpadded(bytes, 1) : bytes).toArray(Layouts.BYTE);
    }

    private static MemorySegment unpadded(MemorySegment bytes, int unit) {
        long length = bytes.byteSize();
        while (length > 0 && bytes.get(Layouts.BYTE, length - 1) == 0) {
            length--;
        }
        return bytes.asSlice(0, Math.ceilDiv(length, unit) * unit);
    }

    static void set(View view, DataType type, long at, @Nullable Object value) {
        MemorySegment memory = view.memory();
        switch (type.kind()) {
            case BOOL -> memory.set(Layouts.BYTE, at, (byte) (expect(Boolean.class, type, value) ? 1 : 0));
            case INT, UINT, DATETIME, TIMEDELTA -> Numbers.setBits(memory, at, type.itemSize(), integer(type, value));
            case FLOAT ->
                Numbers.setBits(
                        memory, at, type.itemSize(), Numbers.fittingBits(type, expect(Number.class, type, value)));
            case COMPLEX -> setComplex(memory, type, at, value);
            case STRING, BYTES ->
                memory.set(Layouts.LONG, at, view.items().writer().add(content(type, value)));
            case FIXED_STRING, FIXED_BYTES, RAW -> {
                MemorySegment content = content(type, value);
                if (content.byteSize() > type.itemSize()) {
                    throw new IllegalArgumentException(
                            type + " cannot hold a value of " + content.byteSize() + " bytes");
                }
                memory.asSlice(at, type.itemSize()).fill((byte) 0).copyFrom(content);
            }
            case STRUCT -> {
                // Made apart, so that a field that is refused leaves the element as it was.
                View record = View.allocate(type, new long[0]);
                setRecord(record, type, expect(Map.class, type, value));
                MemorySegment.copy(record.memory(), 0, memory, at, type.itemSize());
            }
        }
    }

    private static void setComplex(MemorySegment memory, DataType type, long at, @Nullable Object value) {
        DataType part = Numbers.partOf(type);
        long real = Numbers.fittingBits(
                part,
                value instanceof Number number
                        ? number
                        : (Number) expect(Complex.class, type, value).real());
        long imaginary = value instanceof Complex complex ? Numbers.fittingBits(part, complex.imaginary()) : 0;
        Numbers.setBits(memory, at, part.itemSize(), real);
        Numbers.setBits(memory, at + part.itemSize(), part.itemSize(), imaginary);
    }

    private static long integer(DataType type, @Nullable Object value) {
        if (value instanceof Instant instant) {
            return Times.count(type, instant);
        }
        if (value instanceof Duration duration) {
            return Times.count(type, duration);
        }
        return Numbers.exactBits(type, expect(Number.class, type, value));
    }

    static MemorySegment content(DataType type, @Nullable Object value) {
        boolean wide = type.kind() == DataType.Kind.FIXED_STRING;
        if (value instanceof byte[] bytes && !wide) {
            return MemorySegment.ofArray(bytes);
        }
        Charset charset = wide ? StandardCharsets.UTF_32LE : StandardCharsets.UTF_8;
        try {
            return MemorySegment.ofBuffer(
                    charset.newEncoder().encode(CharBuffer.wrap(expect(String.class, type, value))));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(type + " cannot hold text with half of a surrogate pair", e);
        }
    }

    private static void setRecord(View view, DataType type, Map<?, ?> members) {
        if (members.size() != type.fields().size()) {
            throw new IllegalArgumentException(type + " cannot hold the fields " + members.keySet());
        }
        long at = 0;
        for (DataType.Field field : type.fields()) {
            Object member = members.get(field.name());
            List<?> values =
                    field.shape().isEmpty() ? Collections.singletonList(member) : expect(List.class, type, member);
            if ((long) values.size() * field.type().itemSize() != field.byteSize()) {
                throw new IllegalArgumentException(
                        "field \"" + field.name() + "\" cannot hold " + values.size() + " values");
            }
            for (Object value : values) {
                set(view, field.type(), at, value);
                at += field.type().itemSize();
            }
        }
    }

    private static <T> T expect(Class<T> wanted, DataType type, @Nullable Object value) {
        if (!wanted.isInstance(value)) {
            throw new IllegalArgumentException(type + " needs a " + wanted.getSimpleName() + ", not " + value);
        }
        return wanted.cast(Objects.requireNonNull(value));
    }
}
