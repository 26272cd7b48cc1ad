package weir.config;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.expression.Conventions;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.value.Path;
import weir.value.UserError;

/** Reads what a pipeline computes: its {@code derive}, its {@code aggregates} and its {@code compute}. */
final class Results {
    final List<Located<Derived>> derive = new ArrayList<>();
    final List<Located<Aggregate>> aggregates = new ArrayList<>();
    final List<Located<Derived>> compute = new ArrayList<>();

    /** The outputs of entries that could not be read. Other settings may name them without a second problem. */
    final List<Path> failed = new ArrayList<>();

    private boolean knowsNames = true;

    void read(Section pipeline, Conventions conventions) {
        members(pipeline.get("derive")).forEach(member -> formula(member, conventions, derive));
        members(pipeline.get("aggregates")).forEach(this::aggregate);
        members(pipeline.get("compute")).forEach(member -> formula(member, conventions, compute));
    }

    boolean knowsNames() {
        return knowsNames;
    }

    private List<Setting> members(Setting map) {
        List<Setting> members = map.members();
        knowsNames &= map.isMap() || !map.isFaulty();
        members.forEach(member -> member.needs("it needs a value"));
        return members;
    }

    private void formula(Setting member, Conventions conventions, List<Located<Derived>> entries) {
        Path output = member.nameAs(OutputReader::target);
        Expression expression = member.as(text -> Expressions.parse(text, conventions));
        if (output == null) {
            knowsNames = false;
        } else if (expression == null) {
            failed.add(output);
        } else {
            entries.add(new Located<>(new Derived(output, expression), member));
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

    /** The fields that a call reads. */
    static List<Located<Path>> fieldsOf(Call call, Setting at) {
        return Stream.of(call.input(), call.weight())
                .filter(field -> field != null && field.depth() > 0)
                .map(field -> new Located<>(field, at))
                .toList();
    }
}
