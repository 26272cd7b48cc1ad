package weir.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.message.Message;
import weir.row.RowFitter;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.value.Fields;
import weir.value.JsonText;

/** No message stops a pipeline. The input's first byte picks the pipeline, and each line after it is a message. */
final class MessageTarget {
    private static final String ALL_FUNCTIONS = """
            aggregates:
              n: count()
              total: sum(a)
              mean: avg(a, b)
              spread: stddev(a)
              rank: percentile(a, 50)
              low: min(s)
              high: max(s)
              all: collect(s)
              opening: first(o.x)
              level: time_avg(a)
              busy: duration(s, "on")
              used: increase(c)
              wrapped: increase(b, 256)
              "o.*_max": max(o.*)
            """;

    static final List<ServiceSettings> PIPELINES = Stream.of(
                    "input: {key: id, time: ts}\nhold: 2m\nwindow: {size: 1m, corrections: 5s}\n" + ALL_FUNCTIONS,
                    "input: {key: [id, s], time: ts, end: until}\nwindow: {size: 1mo, zone: Europe/Berlin}\n"
                            + ALL_FUNCTIONS,
                    "input: {key: id, time: ts, zone: America/Chicago, duplicates: replace}\nmerge: {}\n"
                            + "derive: {p: a * b / c}\nwindow: {size: 1d}\naggregates: {'*_last': last(*), top: max(p)}",
                    "input: {key: id, time: ts}\nwindow: {size: 1m}\ncycles: {field: c}\naggregates: {'*_up': increase(*)}",
                    "input: {key: id, time: ts, duplicates: drop, null_values: [-1]}\nmerge: {}\noutput: {rename: {o.x: x}}",
                    "input: {key: id, time: ts, interval: 1mo, time_marks: end, pivot: {name: s, value: a}}",
                    "input: {key: id, time: ts, each: list}\nfilter: {field: s, op: ne, value: x}\nderive: {q: 'xs[0] + a'}",
                    "input: {key: [id, name], time: ts, unpivot: {path: o, name: name, value: v}}\n"
                            + "window: {size: 1s}\naggregates: {'*_sum': sum(*), '*_min': min(*)}")
            .map(Configs::parse)
            .toList();

    private MessageTarget() {}

    static boolean send(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        Harness harness = play(input).finish();
        for (Fields row : harness.lastRows()) {
            assertThat(JsonText.bytes(row).length).isLessThan(RowFitter.DEFAULT_MESSAGE_BYTES);
        }
        harness.rejections()
                .forEach(
                        rejection -> assertThat(rejection.detail()).isNotBlank().doesNotContain("\n"));
        return !harness.lastRows().isEmpty();
    }

    static Harness play(byte[] input) {
        Harness harness =
                new Harness(PIPELINES.get(Math.floorMod(input[0], PIPELINES.size())), EmitStrategy.LIVE, 1 << 20);
        return sendAll(harness, input);
    }

    static Harness sendAll(Harness harness, byte[] input) {
        for (int start = 1, end = 1; end <= input.length; end++) {
            if (end == input.length || input[end] == '\n') {
                harness.send(Message.ofLine(0, start, Arrays.copyOfRange(input, start, end)));
                harness.restart().pass("2s");
                start = end + 1;
            }
        }
        return harness.flush();
    }

    static byte[] sample(int pipeline) {
        return Messages.utf8((char) pipeline + """
                {"id":"m","ts":1782863000,"until":1782863900,"a":1.5,"b":2,"c":10,"s":"on","o":{"x":[1],"y":2},"list":[{"a":1}]}
                {"id":"m","ts":"2026-06-30T23:44:10Z","until":"2026-07-01","a":"7","b":250,"c":30,"s":"off","o":{"y":true}}
                [{"id":"m","ts":1782863130000,"until":1782863999,"a":-3,"c":0,"s":"on","o":{"x":"z"},"list":[{"xs":[4]}]}]
                {"id":7,"ts":"2025-11-02 01:30:00","until":"2025-11-02 01:45","a":1e300,"b":18446744073709551616,"c":5}""");
    }
}
