package io.zarrjet.join;

import io.zarrjet.cf.Packing;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.SourceViews;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How a variable's numbers stand for values or dates. Stored numbers may be joined only where this is equal.
record Encoding(Packing packing, @Nullable TimeUnits times) {
    static Encoding of(PartArray member) {
        return new Encoding(member.packing(), member.times());
    }

    /// Whether a member's stored numbers are in this encoding.
    boolean isOf(PartArray member) {
        return packing.equals(member.packing()) && Objects.equals(times, member.times());
    }

    /// A member's values as stored numbers of this encoding. A pull fails at a value that this cannot hold.
    ArraySource recode(PartArray member) {
        if (isOf(member)) {
            return member.values();
        }
        if (times != null) {
            return new RecountedTimes(member, times, packing);
        }
        if (PaddedText.isText(packing.type())) {
            return PaddedText.as(member.values(), packing.type());
        }
        ArraySource physical = member.packing().decode(member.values());
        // A cast is faster, but would round a fraction away.
        boolean casts = packing.isIdentity()
                && (packing.type().kind() == DataType.Kind.FLOAT || PartArray.isInteger(physical.dataType()));
        return casts ? SourceViews.cast(physical, packing.storedType()) : packing.encode(physical);
    }
}
