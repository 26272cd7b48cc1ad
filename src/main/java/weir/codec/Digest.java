package weir.codec;

import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** A 64-bit fingerprint that is the same in every run, to tell whether something changed without storing it. */
public final class Digest {
    private long state = 0x243F6A8885A308D3L;

    public Digest add(long number) {
        long mixed = (state ^ number) * 0x9E3779B97F4A7C15L;
        state = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
        state ^= state >>> 29;
        return this;
    }

    public Digest add(String text) {
        long word = 0;
        for (int at = 0; at < text.length(); at++) {
            word = word << 16 | text.charAt(at);
            if (at % 4 == 3) {
                add(word);
            }
        }
        return add(word).add(text.length());
    }

    public Digest add(byte[] bytes) {
        long word = 0;
        for (int at = 0; at < bytes.length; at++) {
            word = word << 8 | bytes[at] & 0xFF;
            if (at % 8 == 7) {
                add(word);
            }
        }
        return add(word).add(bytes.length);
    }

    public Digest add(Value value) {
        if (value instanceof Num.Real real) {
            return add(Encoder.REAL).add(Double.doubleToLongBits(real.value()));
        } else if (value instanceof Num.Whole whole) {
            return add(Encoder.WHOLE).add(whole.value());
        } else if (value instanceof Fields fields) {
            add(Encoder.FIELDS).add(fields.size());
            for (int at = 0; at < fields.size(); at++) {
                add(fields.name(at)).add(fields.value(at));
            }
            return this;
        } else if (value instanceof Value.Items array) {
            add(Encoder.ITEMS).add(array.items().size());
            array.items().forEach(this::add);
            return this;
        }
        return value.isNull()
                ? add(Encoder.NULL)
                : add(value instanceof Value.Text ? Encoder.TEXT : Encoder.BIG).add(value.text());
    }

    public long value() {
        return state;
    }
}
