package io.zarrjet.compute;

import io.zarrjet.Block;
import io.zarrjet.cf.Packing;
import io.zarrjet.cf.xarray.MissingTimes;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.tally.NumberKind;
import io.zarrjet.tally.TallyForm;
import java.util.Arrays;

/// The numbers to tally for a variable. Packed ones stay packed, and only the results are unpacked.
///
/// @param type how to read the bits of the source
/// @param valueType that of the variable's values
/// @param form keeps only the count
record StoredNumbers(ArraySource source, DataType type, DataType valueType, TallyForm form, Rescaling rescaling) {
    static StoredNumbers of(Variable variable) {
        ArraySource stored = variable.stored();
        if (NumberKind.of(stored.dataType()) == null) {
            throw new IllegalArgumentException(variable.location() + " holds " + stored.dataType()
                    + ", and statistics need real numbers or times, such as float32 or int16");
        }
        if (Shapes.cappedSize(stored.shape()) == Long.MAX_VALUE) {
            throw new UnsupportedFeatureException("statistics count up to 2^63 - 2 elements, and the shape is "
                            + Arrays.toString(stored.shape()) + "; select a part")
                    .at(variable.location());
        }
        if (!variable.isDecoded()) {
            return plain(stored);
        }
        Packing packing = variable.packing();
        if (packing.isIdentity()) {
            DataType type = stored.dataType();
            TallyForm form = TallyForm.of(type);
            return MissingTimes.suit(packing) && MissingTimes.areDeclared(variable.attributes())
                    ? new StoredNumbers(
                            stored,
                            type,
                            type,
                            form.withMissing(NdArray.scalar(type, MissingTimes.MARK)),
                            Rescaling.NONE)
                    : plain(stored);
        }
        if (packing.missingValues().size() > 1) {
            return plain(variable.values());
        }
        TallyForm form = TallyForm.of(packing.type());
        for (Number mark : packing.missingValues()) {
            form = form.withMissing(NdArray.scalar(packing.type(), mark));
        }
        boolean real = packing.decodedType().kind() == DataType.Kind.FLOAT;
        Rescaling rescaling = new Rescaling(real, packing.scale(), packing.offset());
        return new StoredNumbers(stored, packing.type(), packing.decodedType(), form, rescaling);
    }

    private static StoredNumbers plain(ArraySource source) {
        DataType type = source.dataType();
        return new StoredNumbers(source, type, type, TallyForm.of(type), Rescaling.NONE);
    }

    boolean areTimes() {
        return type.kind() == DataType.Kind.DATETIME || type.kind() == DataType.Kind.TIMEDELTA;
    }

    View in(Block block) {
        return typed(block.values());
    }

    View typed(NdArray stored) {
        return (View) (stored.dataType().equals(type) ? stored : stored.as(type));
    }
}
