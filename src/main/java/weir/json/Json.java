package weir.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Reads values from JSON, within the limits that every message has. */
public final class Json {
    public static final int MAX_BYTES = 16 << 20;

    /** Bounds the heap that one message can take, since a value costs far more there than its two bytes of JSON. */
    public static final int MAX_VALUES = 2_000_000;

    /** What Jackson's messages say about its own settings and classes. */
    private static final String JACKSON_DETAILS =
            "(?s), from `.*`| \\((start marker|for \\w+ starting|for root starting"
                    + "|not recognized as one since|consider enabling).*|[:,] (enable|consider enabling) `.*";

    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Value.MAX_DEPTH)
                    .maxNumberLength(Num.MAX_DIGITS)
                    .build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    /** The bytes are not one JSON value, or it is past a limit. */
    public static final class Unreadable extends Exception {
        private final boolean tooLarge;

        Unreadable(String message, boolean tooLarge) {
            super(message, null, false, false);
            this.tooLarge = tooLarge;
        }

        public boolean tooLarge() {
            return tooLarge;
        }

        @Override
        public String getMessage() {
            return String.valueOf(super.getMessage());
        }
    }

    private final JsonParser parser;
    private int values;

    private Json(JsonParser parser) {
        this.parser = parser;
    }

    public static Value parse(byte[] bytes) throws Unreadable {
        return parse(bytes, 0, bytes.length, Selection.ALL);
    }

    public static Value parse(byte[] bytes, int offset, int length, Selection selection) throws Unreadable {
        if (length > MAX_BYTES) {
            throw new Unreadable("the message has " + length + " bytes, and the limit is 16 MiB", true);
        }
        Value quick = QuickJson.parse(bytes, offset, length, selection);
        return quick != null ? quick : parseWithJackson(bytes, offset, length, selection);
    }

    static Value parseWithJackson(byte[] bytes, int offset, int length, Selection selection) throws Unreadable {
        try (JsonParser parser = FACTORY.createParser(bytes, offset, length)) {
            if (parser.nextToken() == null) {
                throw new Unreadable("the message is empty", false);
            }
            Value value = read(parser, selection);
            if (parser.nextToken() != null) {
                throw new Unreadable("more follows the first JSON value", false);
            }
            return value;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Reads the value at which the parser stands. */
    public static Value read(JsonParser parser, Selection selection) throws IOException {
        return new Json(parser).value(parser.currentToken(), selection);
    }

    /** Describes the failure of a parser of {@link #FACTORY}, without the names of Jackson's classes. */
    public static Unreadable unreadable(IOException failure) {
        if (!(failure instanceof JsonProcessingException e)) {
            return new Unreadable("not JSON: the bytes are not UTF-8 text", false);
        }
        String cause = e.getOriginalMessage().replaceAll(JACKSON_DETAILS, "");
        if (e instanceof StreamConstraintsException) {
            return new Unreadable(cause, true);
        }
        String place =
                e.getLocation() == null ? "" : " at column " + e.getLocation().getColumnNr();
        return new Unreadable("not JSON" + place + ": " + cause.replaceAll("\\p{Cntrl}", "?"), false);
    }

    private Value value(JsonToken token, Selection selection) throws IOException {
        if (++values > MAX_VALUES) {
            throw new StreamConstraintsException("the message has more than " + MAX_VALUES + " values");
        }
        return switch (token) {
            case START_OBJECT -> object(selection);
            case START_ARRAY -> array(selection);
            case VALUE_STRING -> new Value.Text(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? Num.of(parser.getBigIntegerValue())
                        : Num.of(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> Num.of(parser.getDoubleValue());
            case VALUE_TRUE -> Value.Bool.TRUE;
            case VALUE_FALSE -> Value.Bool.FALSE;
            default -> Value.NULL;
        };
    }

    private Fields object(Selection selection) throws IOException {
        Fields.Builder fields = new Fields.Builder();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            Selection member = selection.member(name);
            if (member != null) {
                fields.put(name, value(token, member));
            } else if (token.isStructStart()) {
                parser.skipChildren();
            }
        }
        return fields.build();
    }

    private Value array(Selection selection) throws IOException {
        Selection each = selection.items();
        List<Value> items = new ArrayList<>();
        if (each == null) {
            parser.skipChildren();
        } else {
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                items.add(value(token, each));
            }
        }
        return new Value.Items(items);
    }
}
