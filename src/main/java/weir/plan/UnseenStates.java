package weir.plan;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.aggregate.Aggregates;
import weir.aggregate.Call;
import weir.aggregate.Column;
import weir.aggregate.Function;
import weir.filter.Ordering;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;
import weir.value.Wording;

/** Notices a state that {@code duration} times, and that records have only in another letter case. Thread-safe. */
final class UnseenStates {
    private final Map<Call, String> spelledOtherwise = new ConcurrentHashMap<>();
    private volatile List<Call> unseen;

    UnseenStates(Aggregates aggregates) {
        unseen = aggregates.columns().stream()
                .map(Column::call)
                .filter(call -> call.function() == Function.DURATION && !(call.argument() instanceof Num))
                .distinct()
                .toList();
    }

    void observe(Fields record) {
        List<Call> wanted = unseen;
        for (int at = 0; at < wanted.size(); at++) {
            Call call = wanted.get(at);
            Value value = call.input().in(record);
            if (call.wildcard() && value instanceof Fields members) {
                IntStream.range(0, members.size()).forEach(member -> observe(call, members.value(member)));
            } else {
                observe(call, value);
            }
        }
    }

    private void observe(Call call, Value value) {
        if (Ordering.matches(value, call.argument())) {
            markSeen(call);
        } else if (value instanceof Value.Text text
                && text.text().equalsIgnoreCase(call.argument().text())) {
            spelledOtherwise.putIfAbsent(call, Wording.quote(text));
        }
    }

    private synchronized void markSeen(Call seen) {
        unseen = unseen.stream().filter(call -> !call.equals(seen)).toList();
    }

    Stream<String> warnings() {
        return unseen.stream()
                .filter(spelledOtherwise::containsKey)
                .map(call -> "no record has the state that " + call + " times; did you mean "
                        + spelledOtherwise.get(call) + "?");
    }
}
