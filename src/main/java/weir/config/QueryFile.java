package weir.config;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Call;
import weir.config.yaml.Document;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.filter.Condition;
import weir.filter.Condition.Op;
import weir.plan.PipelineSettings;
import weir.query.Criterion;
import weir.query.Figure;
import weir.query.Query;
import weir.query.Schema;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.TimeFormat;
import weir.time.WrittenTime;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;
import weir.window.TumblingWindows;
import weir.window.WindowSettings;

/** Reads a query. A {@link UserError} from here lists every problem, one a line, as {@code name:line: cause}. */
public final class QueryFile {
    static final KnownSettings TOP = KnownSettings.of(
            "in a query",
            "aggregates group_by every filter from to zone order_by limit"
                    + " require_gap_free mark_gaps expected_interval max_gap_scan_rows");
    private static final KnownSettings CONDITION = KnownSettings.of("in a filter", "field op value required");

    /** Of figures, of columns to group or to order by, and of conditions. */
    private static final int MOST_ITEMS = 100;

    private final Schema schema;
    private final Section top;
    private final List<Located<Path>> mentions = new ArrayList<>();

    private QueryFile(Schema schema, Section top) {
        this.schema = schema;
        this.top = top;
    }

    public static Schema schemaOf(PipelineSettings pipeline) {
        RowColumns columns = RowColumns.of(pipeline);
        return new Schema(pipeline, columns.listed(), columns::allows);
    }

    /** @param name what messages call the query */
    public static Query parse(String name, String text, Schema schema) {
        // A query may come over HTTP, so it must not read the environment.
        Document document = Document.withoutVariables(name, text, TOP, CONDITION);
        Query query = new QueryFile(schema, document.root().section(TOP)).read();
        document.finish();
        return query;
    }

    /** @throws UserError if the text is no time */
    public static long time(String text, ZoneId zone) {
        // A year, or a date without its dashes, would pass for seconds since 1970.
        WrittenTime time = text.strip().matches("[0-9]{2,8}") ? null : TimeFormat.AUTOMATIC.read(new Value.Text(text));
        if (time == null) {
            throw new UserError(
                    Wording.quote(text) + " is not a time; write it like 2026-07-01 or 2026-07-01T00:00:00+02:00");
        }
        return time.in(zone);
    }

    private Query read() {
        List<Located<Path>> groups =
                limited(top.get("group_by"), top.get("group_by").each(Path::parse));
        mentions.addAll(groups);
        List<Path> groupBy = Located.values(groups).stream().distinct().toList();
        ZoneId zone = top.get("zone").or(ZoneOffset.UTC, Scalars::zone);
        Interval range = range(zone);
        TumblingWindows every = every(zone);
        boolean marks = top.get("mark_gaps").or(false, Scalars::flag);
        boolean windowed = top.get("every").isWritten();
        List<Figure> figures = figures(ownColumns(Query.header(groupBy, windowed, List.of(), marks)));
        List<Criterion> filter = new ArrayList<>();
        for (Setting item : limited(top.get("filter"), top.get("filter").items())) {
            Criterion criterion = criterion(item.section(CONDITION));
            if (criterion != null) {
                filter.add(criterion);
            }
        }

        for (Located<Path> column : mentions) {
            if (!schema.mayHave(column.value())) {
                String name = column.value().toString();
                column.problem(
                        "the rows have no column " + Wording.quote(name) + Hints.nearestOrAll(name, schema.columns()));
            }
        }
        Query.Guard guard = guard(marks);
        if (marks && every != null && top.get("mark_gaps").isUsable()) {
            checkWindowCount(every, range);
        }
        List<Query.SortKey> orderBy = orderBy(Query.header(groupBy, windowed, figures, marks), figures);
        int limit = top.get("limit").or(Integer.MAX_VALUE, text -> Scalars.integer(text, 1, Integer.MAX_VALUE));
        return new Query(schema, figures, groupBy, every, filter, range, guard, orderBy, limit);
    }

    private List<String> ownColumns(List<String> names) {
        names.stream()
                .filter(name -> names.indexOf(name) != names.lastIndexOf(name))
                .findFirst()
                .ifPresent(name -> top.get("group_by").problem(twice(name)));
        return names;
    }

    private static String twice(String column) {
        return "two columns of the result would be called " + Wording.quote(column);
    }

    private @Nullable TumblingWindows every(ZoneId zone) {
        CalendarDuration size = top.get("every").as(WindowReader::length);
        return size == null ? null : new TumblingWindows(size, zone, CalendarDuration.ZERO);
    }

    /** With {@code mark_gaps} every window has a result, so their number is known before a row is read. */
    private void checkWindowCount(TumblingWindows every, Interval range) {
        if (!top.get("from").isUsable() || !top.get("to").isUsable()) {
            return;
        }
        long windows = every.edgesBetween(range.start(), range.end() - 1) + 1;
        if (windows > Query.MOST_RESULTS) {
            top.get("every")
                    .problem("the range has " + windows + " such windows, and with mark_gaps the limit is "
                            + Query.MOST_RESULTS);
        }
    }

    private List<Query.SortKey> orderBy(List<String> columns, List<Figure> figures) {
        Setting all = top.get("order_by");
        if (top.get("aggregates").isFaulty() || top.get("group_by").isFaulty()) {
            return List.of();
        }
        return limited(all, all.items()).stream()
                .map(item -> item.needs("it needs a column").as(text -> sortKey(text.strip(), columns, figures)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** A figure may also be named by its call, as in SQL. */
    private static Query.SortKey sortKey(String text, List<String> columns, List<Figure> figures) {
        int space = text.lastIndexOf(' ');
        String direction = text.substring(space + 1).toLowerCase(Locale.ROOT);
        boolean directed = space > 0 && !columns.contains(text) && direction.matches("(a|de)sc(ending)?");
        String name = directed ? text.substring(0, space).strip() : text;
        String column = columns.contains(name)
                ? name
                : figures.stream()
                        .filter(figure -> figure.call().toString().equals(name))
                        .map(Figure::name)
                        .findFirst()
                        .orElseThrow(() -> new UserError(
                                "the result has no column " + Wording.quote(name) + Hints.nearestOrAll(name, columns)));
        return new Query.SortKey(column, directed && direction.startsWith("desc"));
    }

    private static <T> List<T> limited(Setting list, List<T> items) {
        if (items.size() > MOST_ITEMS) {
            list.problem("it has " + items.size() + " items, and the limit is " + MOST_ITEMS);
            return List.of();
        }
        return items;
    }

    private List<Figure> figures(List<String> others) {
        Setting all = top.require("aggregates", "it lists the figures, as in aggregates: [sum(energy)]");
        List<Figure> named = new ArrayList<>();
        List<Call> unnamed = new ArrayList<>();
        for (Setting item : limited(all, all.isMap() ? all.members() : all.items())) {
            Call call = item.isBare()
                    ? null
                    : item.needs("it needs a function, such as sum(energy)")
                            .as(text -> Figure.call(Scalars.straight(text), schema));
            String name = all.isMap() ? item.nameAs(text -> text) : null;
            if (call == null) {
                continue;
            }
            mentions.addAll(Results.fieldsOf(call, item));
            if (name != null) {
                named.add(new Figure(name, call));
            } else {
                unnamed.add(call);
            }
        }
        named.addAll(Figure.named(unnamed, others));
        Set<String> taken = new HashSet<>(others);
        named.stream().filter(figure -> !taken.add(figure.name())).forEach(figure -> all.problem(twice(figure.name())));
        if (named.isEmpty()) {
            all.problemUnlessFaulty("it needs a figure, such as sum(energy) or count()");
        }
        return named;
    }

    private @Nullable Criterion criterion(Section item) {
        Condition condition = FilterReader.condition(item, mentions);
        boolean required = item.get("required").or(false, Scalars::flag);
        if (condition == null) {
            return null;
        }
        Op op = item.get("op").choiceOr(Op.EQ);
        boolean chooses = op == Op.EQ || op == Op.IN;
        if (required && !chooses) {
            item.get("required").problem("only the values of eq and in can be required");
        }
        Setting given = item.get("value");
        int keyField = schema.keyField(condition.field());
        if (keyField >= 0 && (chooses || op == Op.NE || op == Op.NOT_IN)) {
            // Keys are text, just as it is written: 7 is not 007, and 1.10 is not 1.1.
            List<Setting> listed = op == Op.IN || op == Op.NOT_IN ? given.items() : List.of(given);
            List<Value> texts = listed.stream()
                    .flatMap(value -> Stream.ofNullable(value.property()))
                    .distinct()
                    .<Value>map(Value.Text::new)
                    .toList();
            Condition asText = new Condition(condition.field(), chooses ? Op.IN : Op.NOT_IN, new Value.Items(texts));
            return chooses ? new Criterion(asText, keyField, texts) : new Criterion(asText, -1, List.of());
        }
        Value value = given.value();
        List<Value> values = op == Op.IN && value instanceof Value.Items list ? list.items() : List.of(value);
        return new Criterion(condition, -1, required ? values : List.of());
    }

    private Interval range(ZoneId zone) {
        long from = top.get("from").or(Interval.ALL.start(), text -> time(text, zone));
        long to = top.get("to").or(Interval.ALL.end(), text -> time(text, zone));
        if (to <= from) {
            top.get("to").problem("it must be later than from");
        }
        return new Interval(from, to);
    }

    private Query.@Nullable Guard guard(boolean marks) {
        Setting expected = top.get("expected_interval");
        CalendarDuration interval = expected.as(Scalars::positiveLength);
        long mostRows = top.get("max_gap_scan_rows")
                .or(Long.MAX_VALUE, text -> (long) Scalars.integer(text, 1, Integer.MAX_VALUE));
        if (!top.get("require_gap_free").or(false, Scalars::flag) && !marks) {
            return null;
        }
        Setting guard = top.get(marks ? "mark_gaps" : "require_gap_free");
        if (!top.get("from").isWritten() || !top.get("to").isWritten()) {
            guard.problem("the guard needs both ends of the range: from and to");
        }
        PipelineSettings pipeline = schema.pipeline();
        if (!pipeline.hasWindowedRows()) {
            guard.problem(
                    "the guard needs rows with spans, and these have only a time: the pipeline needs a window, input.interval or input.end");
        }
        if (pipeline.hasEpisodes()) {
            guard.problem(
                    "the guard does not apply to episodes, since the time between them has no rows; leave it out");
            return null;
        }
        WindowSettings window = pipeline.window();
        if (window != null && window.slides()) {
            guard.problem(
                    "sliding windows overlap, so their rows cannot be guarded; ask a pipeline with window: {size: "
                            + window.step() + "}");
        } else if (interval != null
                && window != null
                && !pipeline.input().hasSpans()
                && interval.longest() < window.size().shortest()) {
            expected.problem("a window of " + window.size() + " has a row after one reading, so it cannot vouch"
                    + " for every " + interval + "; give the readings a span with input.interval");
        }
        return new Query.Guard(interval, mostRows, marks);
    }
}
