package weir.config;

import java.util.ArrayList;
import java.util.List;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.config.yaml.Found;
import weir.config.yaml.Scalars;
import weir.config.yaml.Setting;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.value.Mistake;
import weir.value.Path;

/** Reads what a pipeline computes: its {@code derive} and its {@code aggregates}. */
final class Results {
    private final List<Found<Derived>> derive = new ArrayList<>();
    private final List<Found<Aggregate>> aggregates = new ArrayList<>();
    private final List<Path> failed = new ArrayList<>();
    private boolean knowsNames = true;

    Results(Setting deriveSetting, Setting aggregatesSetting) {
        members(deriveSetting).forEach(this::derived);
        members(aggregatesSetting).forEach(this::aggregate);
    }

    List<Found<Derived>> derive() {
        return derive;
    }

    List<Found<Aggregate>> aggregates() {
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
            derive.add(new Found<>(new Derived(output, expression), member));
        }
    }

    private void aggregate(Setting member) {
        String name = member.nameAs(text -> text);
        Aggregate aggregate = name == null ? null : member.as(call -> Aggregate.parse(name, Scalars.straight(call)));
        if (aggregate != null) {
            aggregates.add(new Found<>(aggregate, member));
            return;
        }
        try {
            failed.add(Path.parse(String.valueOf(name)));
        } catch (Mistake e) {
            knowsNames = false;
        }
    }

    /** The fields that the aggregates read. */
    List<Found<Path>> aggregated() {
        List<Found<Path>> fields = new ArrayList<>();
        for (Found<Aggregate> entry : aggregates) {
            Call call = entry.value().call();
            if (call.input().depth() > 0) {
                fields.add(new Found<>(call.input(), entry.at()));
            }
            if (call.weight() != null) {
                fields.add(new Found<>(call.weight(), entry.at()));
            }
        }
        return fields;
    }
}
