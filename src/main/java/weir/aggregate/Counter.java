package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Path;
import weir.value.Value;

/** A field that is judged as a counter, with the value at which it wraps, or null. */
public record Counter(Path field, Value wrap) {
    public void write(Encoder out) {
        out.path(field).value(wrap);
    }

    public static Counter read(Decoder in) {
        return new Counter(in.path(), in.value());
    }
}
