package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.vm.Doubt;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Effects as bytes, for the spill file. Nothing outlives the process, so the format has no version. */
public final class EffectCodec {

    private static final List<Change.Kind> KINDS = List.of(Change.Kind.values());

    /** In place of a kind. */
    private static final int TRANSITION = -1;

    private EffectCodec() {}

    static byte[] encode(Effect effect) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            write(out, effect);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Effect decode(ResultShape shape, byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return read(in, shape);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void writeNet(DataOutput out, Net net) throws IOException {
        out.writeInt(net.size());
        for (int i = 0; i < net.size(); i++) {
            write(out, net.get(i));
        }
    }

    public static Net readNet(DataInput in, ResultShape shape) throws IOException {
        List<Effect> effects = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            effects.add(read(in, shape));
        }
        return Net.of(shape, effects);
    }

    private static void write(DataOutput out, Effect effect) throws IOException {
        if (effect instanceof Transition transition) {
            out.writeByte(TRANSITION);
            write(out, transition.before());
            write(out, transition.after());
        } else {
            out.writeByte(KINDS.indexOf(effect.kind));
            CellCodec.writeCell(out, effect.row == null ? null : effect.row.cells());
            CellCodec.writeCell(out, effect.previous());
        }
        CellCodec.writeCell(out, effect.doubt);
    }

    private static Effect read(DataInput in, ResultShape shape) throws IOException {
        int kind = in.readByte();
        if (kind == TRANSITION) {
            return new Transition(
                    read(in, shape), read(in, shape), (Doubt) Objects.requireNonNull(CellCodec.readCell(in)));
        }
        return new Effect(
                shape, KINDS.get(kind), (Object[]) CellCodec.readCell(in), (Object[]) CellCodec.readCell(in), (Doubt)
                        CellCodec.readCell(in));
    }
}
