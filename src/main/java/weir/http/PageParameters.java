package weir.http;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.QueryFile;
import weir.config.yaml.Scalars;
import weir.query.Answer;
import weir.query.Browse;
import weir.query.Page;
import weir.query.Question;
import weir.query.RowHistory;
import weir.query.Schema;
import weir.query.Selector;
import weir.row.Row;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * Reads the parameters of {@code /latest}, {@code /rows}, {@code /history} and {@code /gaps}. One that is unknown is refused.
 *
 * @param given each name with the list of its values
 */
record PageParameters(Schema schema, PeerRequest.RequestKind kind, Fields given) {
    private static final int USUAL_LIMIT = 1000;
    private static final int HIGHEST_LIMIT = 10_000;

    /** For a key field that has the name of a parameter, and for a value that is never a list. */
    private static final String KEY = "key.";

    /** What Grafana's format queryparam puts before the name of a variable. */
    private static final String VARIABLE = "var-";

    private static final String FORMAT = "format";
    private static final String SEARCH = "search";

    private enum PageFormat {
        JSON,
        CSV
    }

    private List<String> own() {
        List<String> names = new ArrayList<>(List.of("from", "to", "zone", "prefix", "limit", "page"));
        if (kind == PeerRequest.RequestKind.GAPS) {
            names.addAll(List.of("column", "expected_interval"));
        } else if (keyField(FORMAT) < 0) {
            names.add(FORMAT);
        }
        if (kind == PeerRequest.RequestKind.LATEST && schema.pipeline().hasEpisodes()) {
            names.add(Row.OPEN);
        }
        if (kind == PeerRequest.RequestKind.LATEST && keyField(SEARCH) < 0) {
            names.add(SEARCH);
        }
        return names;
    }

    /** @param preferred whether the request's {@code Accept} header prefers it */
    boolean asksForCsv(boolean preferred) {
        if (!own().contains(FORMAT)) {
            return preferred && kind != PeerRequest.RequestKind.GAPS;
        }
        PageFormat usual = preferred ? PageFormat.CSV : PageFormat.JSON;
        return one(FORMAT, usual, text -> Scalars.choice(text, PageFormat.values())) == PageFormat.CSV;
    }

    boolean asksForOnePage() {
        return given.has("limit") || given.has("page");
    }

    /** The parameters of the largest page that starts there. */
    Fields from(byte @Nullable [] position) {
        Fields largest = given.with("limit", Answer.texts(List.of(String.valueOf(HIGHEST_LIMIT))));
        return position == null ? largest : largest.with("page", new Value.Items(List.of(page(position))));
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
        if (own().contains(Row.OPEN) && given.has(Row.OPEN)) {
            return browse.latestEpisodes(one(Row.OPEN, true, Scalars::flag));
        }
        if (kind == PeerRequest.RequestKind.HISTORY) {
            return new RowHistory(browse).question();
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
                addKeyValues(name, wanted);
            }
        });
        String prefix = one("prefix", "", text -> text);
        if (!prefix.isEmpty() && schema.keyNames().isEmpty()) {
            throw new UserError("prefix: the pipeline has no key fields");
        }
        List<String> search = own().contains(SEARCH) ? all(SEARCH) : List.of();
        return new Selector(
                schema,
                wanted,
                prefix,
                search.stream().map(text -> text.toLowerCase(Locale.ROOT)).toList());
    }

    private void addKeyValues(String parameter, Map<Integer, Set<String>> wanted) {
        String prefix = Stream.of(KEY, VARIABLE)
                .filter(start -> parameter.startsWith(start) && keyField(parameter) < 0)
                .findFirst()
                .orElse("");
        int field = keyField(parameter.substring(prefix.length()));
        if (field < 0) {
            throw new UserError("there is no parameter " + Wording.quote(parameter) + "; there are "
                    + Stream.concat(schema.keyNames().stream(), own().stream()).collect(Collectors.joining(", ")));
        }
        Set<String> texts = wanted.computeIfAbsent(field, first -> new HashSet<>());
        for (String text : all(parameter)) {
            texts.addAll(prefix.isEmpty() ? KeyValues.of(text) : List.of(text));
            // A key may look like a list. Only /gaps would report that reading of it as a series without rows.
            if (kind != PeerRequest.RequestKind.GAPS) {
                texts.add(text);
            }
        }
    }

    /** By its name in the config or in the rows; -1 for none. */
    private int keyField(String name) {
        int field = schema.keyNames().indexOf(name);
        return field >= 0 ? field : schema.keyField(Path.of(name));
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
