package weir.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** Writes values as JSON, which is also how messages and paths show them. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private JsonText() {}

    /** The content of a JSON string, given with its quotes. */
    static String unquote(String quoted) throws IOException {
        try (JsonParser parser = FACTORY.createParser(quoted)) {
            return parser.nextTextValue();
        }
    }

    public static String of(Value value) {
        return new String(bytes(value), StandardCharsets.UTF_8);
    }

    /** On several lines, for people to read. */
    public static String indented(Value value) {
        StringWriter out = new StringWriter();
        Separators separators =
                Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            write(value, generator.setPrettyPrinter(new DefaultPrettyPrinter(separators)), false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out + "\n";
    }

    /** As {@link Value#text}, but with no exponent from 10^-6 to 10^21, as in a cell that people and spreadsheets read. */
    public static String plain(Value value) {
        return value instanceof Num.Real || value instanceof Value.Items
                ? new String(bytes(value, true), StandardCharsets.UTF_8)
                : value.text();
    }

    /** NaN and the infinities, which JSON lacks, are written as text. */
    public static byte[] bytes(Value value) {
        return bytes(value, false);
    }

    private static byte[] bytes(Value value, boolean plain) {
        ByteArrayOutputStream out =
                new ByteArrayOutputStream(value instanceof Fields fields ? 36 * Math.min(fields.size(), 100) : 32);
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            write(value, generator, plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static void write(Value value, JsonGenerator out, boolean plain) throws IOException {
        if (value instanceof Num.Real real) {
            write(real.value(), out, plain);
        } else if (value instanceof Num.Whole whole) {
            out.writeNumber(whole.value());
        } else if (value instanceof Value.Text text) {
            out.writeString(text.text());
        } else if (value instanceof Fields fields) {
            out.writeStartObject();
            for (int at = 0; at < fields.size(); at++) {
                out.writeFieldName(fields.name(at));
                write(fields.value(at), out, plain);
            }
            out.writeEndObject();
        } else if (value instanceof Value.Items array) {
            out.writeStartArray();
            for (Value item : array.items()) {
                write(item, out, plain);
            }
            out.writeEndArray();
        } else if (value instanceof Num.Big big) {
            out.writeNumber(big.value());
        } else if (value instanceof Value.Bool) {
            out.writeBoolean(value == Value.Bool.TRUE);
        } else {
            out.writeNull();
        }
    }

    private static void write(double number, JsonGenerator out, boolean plain) throws IOException {
        double size = Math.abs(number);
        // Java itself writes no exponent from 10^-3 to 10^7.
        if (plain && ((size >= 1e-6 && size < 1e-3) || (size >= 1e7 && size < 1e21))) {
            BigDecimal shortest = new BigDecimal(NumberOutput.toString(number, true));
            out.writeNumber(shortest.stripTrailingZeros().toPlainString());
        } else {
            out.writeNumber(number);
        }
    }
}
