package weir.fold;

import java.util.Objects;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Span;
import weir.time.Interval;
import weir.value.Fields;

/**
 * A record whose span goes on beyond its window.
 *
 * @param rest the part that does
 */
public record Overhang(Interval rest, Span span, Fields fields) {
    void write(Encoder out) {
        Span.write(span, out.interval(rest).value(fields));
    }

    static Overhang read(Decoder in) {
        Interval rest = in.interval();
        Fields fields = in.fields();
        return new Overhang(rest, Objects.requireNonNull(Span.read(in)), fields);
    }
}
