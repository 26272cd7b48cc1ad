package weir.http;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.QueryFile;
import weir.config.yaml.Scalars;
import weir.query.Browse;
import weir.query.Page;
import weir.query.Question;
import weir.query.Schema;
import weir.query.Selector;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * Reads the parameters of {@code /latest}, {@code /rows} and {@code /gaps}. One that is unknown is refused.
 *
 * @param given each name with the list of its values
 */
record PageParameters(Schema schema, PeerRequest.RequestKind kind, Fields given) {
    private static final int USUAL_LIMIT = 1000;
    private static final int HIGHEST_LIMIT = 10_000;

    /** For a key field that has the name of a parameter. */
    private static final String KEY = "key.";

    private List<String> own() {
        return kind == PeerRequest.RequestKind.GAPS
                ? List.of("from", "to", "zone", "prefix", "limit", "page", "column", "expected_interval")
                : List.of("from", "to", "zone", "prefix", "limit", "page");
    }

    Question<Page> question() {
        ZoneId zone = one("zone", ZoneOffset.UTC, Scalars::zone);
        long from = one("from", Interval.ALL.start(), text -> QueryFile.time(text, zone));
        long to = one("to", Interval.ALL.end(), text -> QueryFile.time(text, zone));
        if (to <= from) {
            throw new UserError("to must be later than from");
        }
        Browse browse = new Browse(
                selector(),
                new Interval(from, to),
                one("page", new byte[0], PageParameters::position),
                one("limit", USUAL_LIMIT, text -> Scalars.integer(text, 1, HIGHEST_LIMIT)));
        if (kind == PeerRequest.RequestKind.GAPS) {
            CalendarDuration unit = one("expected_interval", CalendarDuration.ZERO, Scalars::positiveLength);
            List<Path> columns = all("column").stream().map(this::column).toList();
            return browse.gaps(columns, unit.equals(CalendarDuration.ZERO) ? null : unit);
        }
        return kind == PeerRequest.RequestKind.ROWS ? browse.rows() : browse.latest();
    }

    private Path column(String text) {
        Path column = Path.parse(text);
        if (!schema.mayHave(column)) {
            throw new UserError("column: the rows have no column " + Wording.quote(text)
                    + Wording.suggestion(
                            text, schema.columns().stream().map(Path::toString).toList()));
        }
        return column;
    }

    private Selector selector() {
        Map<Integer, Set<String>> wanted = new HashMap<>();
        given.forEach((name, values) -> {
            if (!own().contains(name)) {
                wanted.computeIfAbsent(keyField(name), first -> new HashSet<>()).addAll(all(name));
            }
        });
        String prefix = one("prefix", "", text -> text);
        if (!prefix.isEmpty() && schema.keyNames().isEmpty()) {
            throw new UserError("prefix: the pipeline has no key fields");
        }
        return new Selector(schema, wanted, prefix);
    }

    private int keyField(String parameter) {
        List<String> keyNames = schema.keyNames();
        String name = parameter.startsWith(KEY) && !keyNames.contains(parameter)
                ? parameter.substring(KEY.length())
                : parameter;
        int field = keyNames.contains(name) ? keyNames.indexOf(name) : schema.keyField(Path.of(name));
        if (field < 0) {
            throw new UserError("there is no parameter " + Wording.quote(parameter) + "; there are "
                    + Stream.concat(keyNames.stream(), own().stream()).collect(Collectors.joining(", ")));
        }
        return field;
    }

    private List<String> all(String name) {
        return given.get(name) instanceof Value.Items values
                ? values.items().stream().map(Value::text).toList()
                : List.of();
    }

    private <T> T one(String name, T fallback, Function<String, T> reader) {
        List<String> values = all(name);
        if (values.size() > 1) {
            throw new UserError(name + " is given more than once");
        }
        try {
            return values.isEmpty() ? fallback : reader.apply(values.get(0));
        } catch (UserError e) {
            boolean lostPlus = values.get(0).matches(".*[0-9] [0-9]{2}:?[0-9]{2}");
            throw new UserError(name + ": " + e.getMessage() + (lostPlus ? " (in an address, + is written %2B)" : ""));
        }
    }

    static Value page(byte @Nullable [] position) {
        return position == null
                ? Value.NULL
                : new Value.Text(Base64.getUrlEncoder().withoutPadding().encodeToString(position));
    }

    private static byte[] position(String page) {
        try {
            return Base64.getUrlDecoder().decode(page);
        } catch (IllegalArgumentException e) {
            throw new UserError("it must be what the page before gave as next");
        }
    }
}
