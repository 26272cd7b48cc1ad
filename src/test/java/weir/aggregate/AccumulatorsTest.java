package weir.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.testing.Seeds;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.TreeBuilder;
import weir.value.Value;

/** Functions that share a {@link Summary} give what each gives alone. */
class AccumulatorsTest {
    private static final List<String> CALLS =
            List.of("count(x)", "count()", "sum(x)", "avg(x)", "min(x)", "max(x)", "max(y)", "last(x)", "avg(x, y)");

    private static Aggregates of(List<String> calls) {
        return new Aggregates(
                calls.stream()
                        .map(call -> Aggregate.parse("f" + CALLS.indexOf(call), call))
                        .toList(),
                List.of(),
                List.of());
    }

    private static List<String> someCalls(Random random) {
        List<String> calls = new ArrayList<>(CALLS);
        Collections.shuffle(calls, random);
        return calls.subList(0, 1 + random.nextInt(calls.size()));
    }

    private static Value value(Random random, int kind) {
        return switch (kind < 4 ? kind : random.nextInt(4)) {
            case 0 -> Num.of(random.nextInt(-500, 500) / 4.0);
            case 1 ->
                Seeds.pick(
                        random, Num.of(0.0), Num.of(-0.0), Num.of(0), Num.of(1), Num.of(1.0), Num.of(-1), Num.of(-1.0));
            case 2 -> new Value.Text(Seeds.pick(random, "ERR", "2.5", "a"));
            default -> Seeds.pick(random, Value.NULL, Value.Bool.TRUE, Num.of(Long.MAX_VALUE));
        };
    }

    private static Accumulators stored(Accumulators all, Aggregates readAs) {
        Encoder out = new Encoder();
        all.write(out);
        return Accumulators.read(readAs, new Decoder(out.toBytes()));
    }

    @Test
    void splitStoredAndReadByAnotherConfigEachIsItsOwnResultOrNullIfItIsNew() {
        Seeds.repeat(1500, random -> {
            List<String> before = someCalls(random);
            List<String> after = random.nextBoolean() ? before : someCalls(random);
            Map<String, Accumulator> alone = new HashMap<>();
            CALLS.forEach(call -> alone.put(call, Accumulator.of(Call.parse(call))));
            Accumulators first = new Accumulators(of(before));
            Accumulators second = new Accumulators(of(after));
            int kind = random.nextInt(6);
            int cut = random.nextInt(6);
            for (int at = 0; at < 12; at++) {
                first = at == cut ? stored(first, of(after)) : first;
                Fields record = Fields.EMPTY.with("x", value(random, kind)).with("y", value(random, 0));
                Moment moment = Moment.startOf(at);
                (random.nextBoolean() ? first : second).add(record, moment);
                alone.forEach((call, accumulator) -> {
                    Value value = Call.parse(call).input().in(record);
                    if (!value.isNull()) {
                        accumulator.add(value, record, moment);
                    }
                });
            }
            second.merge(first);

            TreeBuilder row = new TreeBuilder();
            stored(second, of(after)).putResults(row, call -> true, place -> {});
            for (String call : after) {
                assertThat(row.build().get("f" + CALLS.indexOf(call)))
                        .as(call)
                        .isEqualTo(before.contains(call) ? alone.get(call).result() : Value.NULL);
            }
        });
    }
}
