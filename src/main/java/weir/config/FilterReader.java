package weir.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.filter.Condition;
import weir.filter.Condition.Op;
import weir.filter.Filter;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Reads a list of {@code {field, op, value}}. */
final class FilterReader {
    private static final Map<String, Op> SYMBOLS = Map.of(
            "=", Op.EQ, "==", Op.EQ, "!=", Op.NE, "<>", Op.NE, "<", Op.LT, "<=", Op.LE, ">", Op.GT, ">=", Op.GE, "gte",
            Op.GE, "lte", Op.LE);

    private FilterReader() {}

    /** @param mentions gets each field that the filter names */
    static Filter read(Setting list, List<Located<Path>> mentions) {
        List<Condition> conditions = new ArrayList<>();
        for (Setting item : list.items()) {
            if (!item.isMap() && !item.isFaulty()) {
                item.problem("a condition is written like {field: quality, op: ge, value: 90}");
                continue;
            }
            Condition condition = condition(item.section(Sections.CONDITION), mentions);
            if (condition != null) {
                conditions.add(condition);
            }
        }
        return conditions.isEmpty() ? Filter.NONE : new Filter(List.copyOf(conditions));
    }

    static @Nullable Condition condition(Section condition, List<Located<Path>> mentions) {
        Path field = condition.require("field", "it is the path to test", Path::parse);
        Op op = condition.require("op", "it is the test, such as eq, gt, in or exists", FilterReader::op);
        if (field != null) {
            mentions.add(new Located<>(field, condition.get("field")));
        }
        Setting given = condition.get("value");
        Value value = op == Op.LIKE || op == Op.MATCHES ? given.<Value>or(Value.NULL, Value.Text::new) : given.value();
        if (op == null || given.isFaulty()) {
            return null;
        }
        Condition made = given.attempt(() -> new Condition(field == null ? Path.ROOT : field, op, value));
        return field == null ? null : made;
    }

    private static Op op(String text) {
        Op meant = SYMBOLS.get(text);
        if (meant != null) {
            throw new UserError(Wording.quote(text) + " is written " + meant.setting());
        }
        return Scalars.choice(text, Op.values());
    }
}
