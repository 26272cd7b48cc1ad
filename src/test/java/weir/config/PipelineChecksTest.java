package weir.config;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.config.Configs.only;
import static weir.config.Configs.parse;
import static weir.config.Configs.pipeline;
import static weir.config.Configs.problems;

import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.message.InputSettings;
import weir.message.Shape;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

class PipelineChecksTest {
    private static final String HOURS = """
              - name: hours
                input: {key: {meter: device.id}, time: ts, zone: Europe/Berlin}
                window: {size: 1h}
                aggregates: {kwh: sum(v), n: count()}
            """;

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            input: {time: ts} => input.key is missing
            input: {key: , time: ts} => [] makes all one series
            input: {key: id} => input.time is missing
            input: {key: id, time: []} => needs the path
            input: {key: id, tmie: ts} => did you mean "time"
            input: {key: id} | time: ts => it belongs under input
            input: telemetry | merge: {} => pairs, of topic, pipeline, key
            input: {key: [a.id, b.id], time: ts} => taken by the key field id
            input: {key: time, time: ts} => the row's own time
            input: {key: revision, time: ts} | window: {size: 1m} => the row's own revision
            input: {key: {a: {path: $key, pattern: '('}}, time: ts} => not a regular expression
            input: {key: id, time: ts, interval: 1m, end: e} => either an interval or an end
            input: {key: id, time: ts, interval: 0s} => longer than zero
            input: {key: id, time: ts, time_marks: end} => needs input.interval
            input: {key: id, time: ts, time_format: epoch_sm} => did you mean "epoch_
            input: {key: id, time: ts, time_format: MMM d, yyyy} => a comma ends the value
            input: {key: id, time: ts, zone: berlin} => did you mean "Europe/Berlin"
            input: {key: id, time: ts, zone: PST} => like Europe/Berlin
            input: {key: id, time: ts, duplicates: dorp} => did you mean "drop"
            input: {key: id, time: ts, columns: [a, a]} => repeated
            input: {key: id, time: ts, pivot: {name: a}} => input.pivot.value is missing
            input: {key: id, time: ts, pivot: {name: a, value: b}, unpivot: {name: c, value: d}} => leave one out
            input: {key: id, time: ts, interval: 1m} | merge: {} => only in a window
            input: {key: id, time: ts, pivot: {name: {pattern: a}, value: v}} => name.path is missing
            input: {key: $member, time: ts, each: devices} => ends in *
            input: {key: id, time: ts, invalid_when: v > prev(v)} => only under derive
            window: {size: 1h} | aggregates: {kwh: sum(imp * 2)} => belongs under derive
            window: {size: 1h} | aggregates: {kwh: sum(abs(imp))} => under derive
            window: {size: 1h} | aggregates: {kwh: imp * 2} => belongs under derive
            window: {size: 1h} | aggregates: {cost: increase(x) * 0.3} => belongs under compute
            window: {size: 1h} | aggregates: {cost: 0.3 * increase(x)} => belongs under compute
            window: {size: 1h} | aggregates: {share: sum(a) / sum(b)} => belongs under compute
            window: {size: 1h} | aggregates: {kwh: 'round(sum(x), 2)'} => belongs under compute
            window: {size: 1h} | aggregates: {before: lag(x)} => prev(x)
            window: {size: 1h} | aggregates: {kwh: sum(a.*.b)} => a wildcard cannot stand here
            derive: {step: v - prev(v)} => need a window
            window: {size: 1h} | derive: {total: prev(total) + v} => own results
            window: {size: 1h} | aggregates: {kwh: sum(v)} | compute: {step: kwh - prev(kwh)} => derive in a roll-up
            window: {size: 1h} | aggregates: {kwh: sum(v)} | compute: {cost: kwhh * 2} => did you mean "kwh"
            window: {size: 1h} | aggregates: {kwh: sum(v)} | compute: {cost: sum(v) * 2} => belong under aggregates
            window: {size: 1h} | aggregates: {kwh: sum(v)} | compute: {a: b, b: kwh} => computed after it
            window: {size: 1h} | aggregates: {kwh: sum(v)} | compute: {kwh: 1} => would overwrite the aggregate kwh
            window: {size: 1h} | compute: {id: id} => would overwrite the key field id
            window: {size: 1h} | compute: {window_end: 1} => the row's own window_end
            window: {size: 1h} | compute: {next: revision + 1} => cannot read revision
            compute: {kw: kwh / window_seconds} => neither a window nor a span
            output: {time_format: epoch_ms, zone: Europe/Berlin} => has no offset
            window: {size: 1h} | aggregates: {kwh: increase(v)} | counters: {w: {spread: false}} => verdicts reads "w"
            window: {size: 1h} | aggregates: {kwh: increase(v)} | counters: {v: {max_rate: 40}} => such as 40/h
            window: {size: 1h} | aggregates: {kwh: increase(v)} | counters: {v: {max_rate: 0/h}} => above zero
            window: {size: 1h} | aggregates: {kwh: increase(v)} | counters: {v: {spread: false, tolerance: 5m}} => every edge is sure
            window: {size: 1h} | aggregates: {kwh: increase(v)} | counters: {v: {restart: false}} => did you mean "restarts"
            window: {size: 1h} | cycles: {field: v} | counters: {v: {restarts: false}} => restarts cannot be false
            input: {key: id, time: ts, invalid_when: '1 > 2'} => it reads no field
            hold: {on_change: [s]} => it needs a default or fields
            hold: {default: 1m, onchange: [s]} => did you mean "on_change"
            hold: {default: 1m, fields: {a: 0s}} => longer than zero
            hold: {fields: {a: 1m}, on_change: [s]} => how long its key may be silent
            hold: {fields: {a: 1m}} | window: {size: 1m} | aggregates: {m: time_avg(b)} => add a default
            hold: {default: 1m, fields: {a: 9d}} | window: {size: 1s, fill: true} => held for 9d would fill
            filter: v > 5 => a condition is written like
            filter: {field: v, op: '>=', value: 5} => is written ge
            filter: {field: v, op: gt} => needs a value
            window: 1m | aggregates: {a: sum(v)} => pairs, of size
            windw: {size: 1m} | aggregates: {a: sum(v)} => did you mean "window"
            window: {size:1m} => a colon and a space
            window: {size: 60} => 60s
            window: {size: 0s} => longer than zero
            window: {size: 1mo1d} => not both
            window: {size: 1500us} => whole milliseconds
            window: {size: 1d, offset: 1mo} => months only if
            window: {size: 5m, every: 2m} => write size: 4m or size: 6m
            window: {size: 1m, every: 5m} => swap the two
            window: {size: 1d, every: 1s} => write every: 1m, or size: 24m
            window: {size: 1mo, every: 1d} => write every in months, or size: 30d
            window: {size: 62d, every: 1mo} => write size: 2mo or size: 3mo
            window: {size: 1m, every: 0s} => longer than zero
            window: {size: 1d, every: 1h} | cycles: {field: v, drift: 2h} => leave out cycles or window.every
            window: {size: 1h, every: 5s, fill: true} | hold: 9d => 100000 windows of 5s
            window: {size: 1m, fill: true} => needs the pipeline's hold
            window: {size: 1m, hold: 1h} | aggregates: {a: time_avg(v)} => it belongs in a pipeline
            window: {size: 1m, aggregates: {a: sum(v)}} | output: {fields: a} => it belongs in a pipeline
            window: {size: 1s, fill: yes} | hold: 2d => more than 100000 windows
            window: {size: 1m} | aggregates: {a: time_avg(v), b: time_avg(w)} => hold is missing
            aggregates: {a: sum(v)} => need a window
            cycles: {field: v} => need a window
            window: {size: 1d} | cycles: {field: v, drift: 12h} => under half of the period 1d
            window: {size: 1d} | cycles: {field: v, drift: 5h, periods: {shift: 8h}} => half of the period 8h
            window: {size: 1d} | cycles: {field: v, threshold: 1} => from 0 to under 1
            input: {key: [], time: ts} | window: {size: 1d} | cycles: {field: v, periods: {a: 8h}} => key is empty
            window: {size: 1m} | merge: {within: 1s} => with a window
            input: |   key: id, site |   time: ts => a list is written [a, b]
            merge: {complete: true} => needs merge.fields
            merge: {fields: []} => the list is empty
            merge: {fields: [temp], defaults: {tmep: 0}} => did you mean "temp"
            merge: {defaults: {id: 0}} => not a merged field
            merge: {defaults: {a.b: 0, a: {b: 1}}} => would overwrite the default
            merge: {fields: [time]} => the row's own time
            window: {size: 1m} | aggregates: {a: sum(v), a.b: max(v)} => overwrite the aggregate a
            window: {size: 1m} | aggregates: {id.n: count()} => overwrite the key field id
            window: {size: 1d} | cycles: {field: v} | aggregates: {reset: count()} => the row's own reset
            window: {size: 1m} | merge: {fields: t} | aggregates: {t: avg(t)} => overwrite the merged field t
            window: {size: 1m} | aggregates: {a: percentile(v, 95), b: sum(v)} => put the whole call in quotes
            window: {size: 1m} | aggregates: {a: avrg(v)} | output: {fields: a} => did you mean "avg"
            derive: {a: if(v > 1, 0, 0), b: v} => put the whole call in quotes
            derive: {'a[0]': v} => cannot name a result
            derive: {id: v} => overwrite the key field id
            derive: {ts: v} => overwrite the time
            derive: {a: b * 2, b: v} => derived after it
            derive: {a: sqr(v)} => did you mean "sqrt"
            window: {size: 1m} | aggregates: {mean: avg(v)} | output: {fields: maen} => did you mean "mean"
            window: {size: 1m} | aggregates: {mean: avg(v)} | output: {fields: mean.x} => no field "mean.x"
            window: {size: 1m} | derive: {d: v} | output: {filter: {field: d, op: exists}} => no field "d"
            window: {size: 1m} | aggregates: {'*_avg': avg(*)} | output: {fields: t_max} => no field "t_max"
            window: {size: 1m} | output: {rename: {time: ts}} => no field "time"
            merge: {fields: [a, b]} | output: {rename: {a: b}} => overwrite the field b
            merge: {fields: [a, b]} | output: {rename: {a: c, b: c}} => renamed from a
            merge: {fields: [a, b]} | output: {fields: a, rename: {b: c}} => not among output.fields
            """)
    void aMistakeGivesOneProblem(String settings, String cause) {
        assertThat(problems(pipeline(settings))).singleElement().asString().contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "input: {key: revision, time: ts}",
                "input: {key: id, time: ts, interval: 15m} | window: {size: 1h} | aggregates: {a: time_avg(v)} | output: {fields: covered}",
                "window: {size: 1s, fill: false} | hold: 2d | aggregates: {a: time_avg(v)}",
                "window: {size: 1m} | merge: {fields: t, trigger: t, complete: true} | derive: {d: t} | output: {fields: d}",
                "window: {size: 1m} | merge: | aggregates: {t: avg(t), time: last(ts), reset: count()} | output: {fields: any}",
                "window: {size: 1m} | aggregates: {'*_avg': avg(*), 'm.*': max(*), l: last(p)} | output: {fields: [t_avg, m, m.t, l.x]}",
                "derive: {v: v / 10, w: v * 2}",
                "window: {size: 1d, every: 1m}",
                "window: {size: 1d, every: 24h} | cycles: {field: v}",
                "merge: {fields: [a, b]} | output: {rename: {a: b, b: a}}",
                "merge: {fields: [id, p]} | output: {rename: {p.t: p.temperature}}"
            })
    void nearMissesAreAllowed(String settings) {
        assertThat(only(settings).name()).isEqualTo("p");
    }

    @Test
    void aKeyHasALimitedNumberOfFields() {
        String fields = IntStream.range(0, 17).mapToObj(at -> "k" + at).collect(Collectors.joining(", "));
        assertThat(problems(pipeline("input: {key: [" + fields + "], time: ts}")))
                .singleElement()
                .asString()
                .contains("at most 16");
    }

    @Test
    void defaultsAreFilledIn() {
        PipelineSettings pipeline = only("input: {key: a.id, time: ts, zone: Asia/Tokyo} | window: {size: 5 minutes}");
        assertThat(pipeline.input().keyNames()).containsExactly("id");
        assertThat(pipeline.input().shape()).isSameAs(Shape.PLAIN);
        assertThat(pipeline.input().duplicates()).isEqualTo(InputSettings.Duplicates.KEEP);
        assertThat(pipeline.input().time().maxAhead()).isEqualTo(Times.DAY);
        assertThat(pipeline.window().size()).isEqualTo(CalendarDuration.of(5 * Times.MINUTE));
        assertThat(pipeline.window().zone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThat(pipeline.merge()).isNull();
        assertThat(only("input: {key: id, time: ts, unpivot: {name: n, value: v}}")
                        .input()
                        .shape()
                        .unpivot())
                .isEqualTo(new Shape.Unpivot(Path.ROOT, "n", "v"));
    }

    @Test
    void defaultsOfMergeMayNest() {
        assertThat(only("merge: {fields: p, defaults: {p: {t: 0}, p.h: dry}}")
                        .merge()
                        .defaults())
                .containsExactly(
                        Map.entry(Path.parse("p.t"), Num.ZERO), Map.entry(Path.parse("p.h"), new Value.Text("dry")));
    }

    @Test
    void aRollUpTakesItsKeyAndZoneFromAPipelineThatMayComeLater() {
        ServiceSettings service = parse(pipeline(
                        "input: {pipeline: hours} | derive: {wh: kwh * 1000} | window: {size: 1mo} | aggregates: {wh: sum(wh)}")
                + HOURS);
        PipelineSettings months = service.pipeline("p");
        assertThat(service.below(months).name()).isEqualTo("hours");
        assertThat(months.input().keyPaths()).containsExactly(Path.of("meter"));
        assertThat(months.input().time()).isNull();
        assertThat(months.window().zone()).isEqualTo(ZoneId.of("Europe/Berlin"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            input: {pipeline: huors} | window: {size: 1d} | output: {fields: meter} => did you mean "hours"
            input: {pipeline: p} => its own rows
            input: {pipeline: hours, time: ts} => leave this out
            input: {pipeline: hours, each: rows} => leave this out
            input: {pipeline: hours, key: metre} => did you mean "meter"
            input: {pipeline: hours, key: []} => differ only in "meter" would replace each other
            input: {pipeline: hours} | window: {size: 15m} => shorter than the 1h rows
            input: {pipeline: hours} | window: {size: 2h, every: 30m} => 30m is shorter than the 1h rows
            input: {pipeline: hours} | window: {size: 90m} => cut through
            input: {pipeline: hours} | window: {size: 1d, zone: Asia/Kolkata} => cut through
            input: {pipeline: hours} | window: {size: 1d} | aggregates: {a: sum(kw)} => did you mean "kwh"
            input: {pipeline: hours} | window: {size: 1d} | aggregates: {a: "avg(kwh, weight)"} => no field "weight"
            input: {pipeline: hours} | filter: {field: site, op: exists} => no field "site"
            input: {pipeline: hours} | derive: {a: volts * 2} => no field "volts"
            """)
    void aMistakeInARollUpGivesOneProblem(String settings, String cause) {
        assertThat(problems(pipeline(settings) + HOURS))
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void slidingWindowsDoNotRollUp() {
        String days = "  - {name: days, input: {pipeline: p}, window: {size: 1d}}\n";
        assertThat(problems(pipeline("window: {size: 7h, every: 1h}") + days))
                .singleElement()
                .asString()
                .contains("would count 7 times; roll up a pipeline with window: {size: 1h}");
    }

    @Test
    void weeksDoNotRollUpToMonths() {
        String months = "  - {name: months, input: {pipeline: p}, window: {size: 1mo}}\n";
        assertThat(problems(pipeline("window: {size: 1w}") + months))
                .singleElement()
                .asString()
                .contains("cut through");
    }
}
