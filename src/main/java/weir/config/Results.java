package weir.config;

import java.util.ArrayList;
import java.util.List;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Setting;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.value.Path;
import weir.value.UserError;

/** Reads what a pipeline computes: its {@code derive} and its {@code aggregates}. */
final class Results {
    private final List<Located<Derived>> derive = new ArrayList<>();
    private final List<Located<Aggregate>> aggregates = new ArrayList<>();
    private final List<Path> failed = new ArrayList<>();
    private boolean knowsNames = true;

    Results(Setting deriveSetting, Setting aggregatesSetting) {
        members(deriveSetting).forEach(this::derived);
        members(aggregatesSetting).forEach(this::aggregate);
    }

    List<Located<Derived>> derive() {
        return derive;
    }

    List<Located<Aggregate>> aggregates() {
        return aggregates;
    }

    /** The outputs of entries that could not be read. Other settings may name them without a second problem. */
    List<Path> failed() {
        return failed;
    }

    boolean knowsNames() {
        return knowsNames;
    }

    private List<Setting> members(Setting map) {
        List<Setting> members = map.members();
        knowsNames &= map.isMap() || !map.isFaulty();
        for (Setting member : members) {
            if (!member.isWritten()) {
                member.problem("it needs a value");
            }
        }
        return members;
    }

    private void derived(Setting member) {
        Path output = member.nameAs(OutputReader::target);
        Expression expression = member.as(Expressions::parse);
        if (output == null) {
            knowsNames = false;
        } else if (expression == null) {
            failed.add(output);
        } else {
            derive.add(new Located<>(new Derived(output, expression), member));
        }
    }

    private void aggregate(Setting member) {
        String name = member.nameAs(text -> text);
        Aggregate aggregate = name == null ? null : member.as(call -> Aggregate.parse(name, Scalars.straight(call)));
        if (aggregate != null) {
            aggregates.add(new Located<>(aggregate, member));
            return;
        }
        try {
            failed.add(Path.parse(String.valueOf(name)));
        } catch (UserError e) {
            knowsNames = false;
        }
    }

    /** The fields that the aggregates read. */
    List<Located<Path>> aggregated() {
        List<Located<Path>> fields = new ArrayList<>();
        for (Located<Aggregate> entry : aggregates) {
            Call call = entry.value().call();
            if (call.input().depth() > 0) {
                fields.add(new Located<>(call.input(), entry.at()));
            }
            if (call.weight() != null) {
                fields.add(new Located<>(call.weight(), entry.at()));
            }
        }
        return fields;
    }
}
