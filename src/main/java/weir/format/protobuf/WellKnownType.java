package weir.format.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.format.LogicalValues;
import weir.message.Rejected;
import weir.value.Num;
import weir.value.Value;

/** The message types that stand for a plain value, as they do in Protobuf's own JSON. */
enum WellKnownType {
    TIMESTAMP("google.protobuf.Timestamp", "INT64 INT32"),
    /** In seconds. */
    DURATION("google.protobuf.Duration", "INT64 INT32"),
    WRAPPER("google.protobuf.(Double|Float|U?Int(32|64)|Bool|String|Bytes)Value", "\\w+"),
    STRUCT("google.protobuf.(Struct|ListValue)", "MESSAGE"),
    VALUE("google.protobuf.Value", "ENUM DOUBLE STRING BOOL MESSAGE MESSAGE"),
    DATE("google.type.Date", "INT32 INT32 INT32"),
    TIME_OF_DAY("google.type.TimeOfDay", "INT32 INT32 INT32 INT32"),
    DECIMAL_TEXT("google.type.Decimal", "STRING"),
    DECIMAL("confluent.type.Decimal", "BYTES UINT32 INT32");

    private static final int NANOS_IN_SECOND = 1_000_000_000;

    private final String names;
    private final String fieldTypes;

    WellKnownType(String names, String fieldTypes) {
        this.names = names;
        this.fieldTypes = fieldTypes;
    }

    /** Null for any other type, also for one that only has such a name. */
    static @Nullable WellKnownType of(Descriptor message) {
        if (!message.getFullName().startsWith("google.")
                && !message.getFullName().startsWith("confluent.")) {
            return null;
        }
        String types = message.getFields().stream()
                .map(field -> field.getType().name())
                .collect(Collectors.joining(" "));
        return Stream.of(values())
                .filter(known -> message.getFullName().matches(known.names) && types.matches(known.fieldTypes))
                .findFirst()
                .orElse(null);
    }

    boolean holdsAnything() {
        return this == STRUCT || this == VALUE;
    }

    /** @param parts the values of its fields, in their order; {@link Value#NULL} for an absent one */
    Value valueOf(Value[] parts) throws IOException, Rejected {
        return switch (this) {
            case TIMESTAMP -> timestamp(whole(parts[0]), whole(parts[1]));
            case DURATION ->
                whole(parts[1]) == 0
                        ? parts[0]
                        : LogicalValues.ofDecimal(
                                BigDecimal.valueOf(whole(parts[1]), 9).add(BigDecimal.valueOf(whole(parts[0]))));
            case WRAPPER, STRUCT -> parts[0];
            case VALUE ->
                Stream.of(parts)
                        .skip(1)
                        .filter(part -> !part.isNull())
                        .findFirst()
                        .orElse(Value.NULL);
            case DATE ->
                new Value.Text(String.format(
                        Locale.ROOT, "%04d-%02d-%02d", whole(parts[0]), whole(parts[1]), whole(parts[2])));
            case TIME_OF_DAY ->
                LogicalValues.ofTimeOfDay(
                        (whole(parts[0]) * 3600 + whole(parts[1]) * 60 + whole(parts[2])) * NANOS_IN_SECOND
                                + whole(parts[3]),
                        NANOS_IN_SECOND);
            case DECIMAL_TEXT -> decimal(parts[0]);
            case DECIMAL -> {
                byte[] unscaled =
                        parts[0] instanceof Value.Text hex ? HexFormat.of().parseHex(hex.text()) : new byte[0];
                yield LogicalValues.ofDecimal(unscaled, 0, unscaled.length, (int) whole(parts[2]));
            }
        };
    }

    private static long whole(Value part) {
        return part instanceof Num.Whole whole ? whole.value() : 0;
    }

    private static Value timestamp(long seconds, long nanos) throws IOException {
        if (nanos < 0 || nanos >= NANOS_IN_SECOND) {
            throw new IOException("a Timestamp has " + nanos + " nanos");
        }
        return LogicalValues.ofTime(seconds, (int) nanos, false);
    }

    /** Text that is no decimal stays text, and is a {@code bad_value} where a number is needed. */
    private static Value decimal(Value text) throws Rejected {
        try {
            return text.text().length() > Num.MAX_DIGITS ? text : LogicalValues.ofDecimal(new BigDecimal(text.text()));
        } catch (NumberFormatException e) {
            return text;
        }
    }
}
