package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.row.RowFitter;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Typed;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.UserError;
import weir.value.Value;

class RowSchemaTest {
    private static final String INPUT = "input: {key: id, time: ts}\n";
    private static final String WINDOWED = INPUT + "window: {size: 1h}\n";

    static RowSchema schema(String yaml) {
        ServiceSettings config = Configs.parse(yaml);
        return new RowSchema(config, config.pipelineOrLast(null));
    }

    /** Those outside the Kafka key, with ~ for a type that is assumed and ? for one that is unknown. */
    private static String figures(String yaml) {
        return schema(yaml).columns().stream()
                .filter(column -> !column.inKey() && !column.path().toString().equals("revision"))
                .map(column -> column.path() + " " + column.type().label()
                        + List.of("", "~", "?").get(column.typing().basis().ordinal()))
                .collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            aggregates: {n: count(), s: sum(v), a: avg(v), at: time_of_max(v)} => n integer, s number, a double, at time
            aggregates: {k: increase(c), r: resets(c), v: verdicts(c)} => estimated boolean, truncated boolean, k number, r integer, v json?
            aggregates: {hi: max(v), a: avg(v), l: last(v)} => hi number, a double, l number~
            aggregates: {hi: max(v), l: last(s)} => hi number~, l text?
            aggregates: {hi: max(v), l: last(s)}; output: {types: {hi: integer, l: text}} => hi integer, l text, _rescued json
            derive: {v: v / 2, b: v > 1, w: "b ? 'hi' : 'lo'"}; aggregates: {b: last(b), w: last(w), m: max(b), v: last(v)} => b boolean, w text, m integer, v number
            derive: {x: "v > 1 ? 1 : 'off'", y: prev(s), z: since(s)}; hold: 1h; aggregates: {x: last(x), y: last(y), z: last(z)} => x text?, y text?, z number
            aggregates: {n: count()}; compute: {c: 'coalesce(n, 0)', t: $time, e: window_end, s: window_seconds, n: n > 0} => n boolean, c number, t time, e time, s number
            aggregates: {'*_avg': avg(*), n: count()}; output: {fields: [t_avg], rename: {t_avg: t}} => t double
            aggregates: {t.lo: min(v), t.n: sum(v), x: count()}; output: {fields: [t], rename: {t: u}} => u.lo number, u.n number
            merge: {fields: [p]}; output: {types: {p.t: double}} => p.t double, _rescued json
            aggregates: {t.lo: min(v), t.n: sum(v)}; output: {types: {t: json}} => t json, _rescued json
            aggregates: {all: collect(v)}; output: {fields: [all]} => all json?, truncated boolean
            """)
    void typesFollowFromTheConfig(String settings, String columns) {
        assertThat(figures(WINDOWED + settings.replace("; ", "\n"))).isEqualTo(columns);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            window: {size: 1d}, aggregates: {n: max(n), a: last(a), s: last(s), at: last(at)} => n integer, a double, s text?, at time
            window: {size: 1d}, merge: {fields: [n, a], defaults: {n: none, a: 0}} => n text?, a number
            window: {size: 1d}, aggregates: {at: last(at), w: first(window_start)}, output: {time_format: epoch_ms} => at time, w text
            derive: {twice: n * 2} => twice number, n integer, a double, s text?, at time
            """)
    void aRollUpTakesThemFromTheRowsBelow(String settings, String columns) {
        assertThat(figures("""
                pipelines:
                  - {name: hours, input: {key: id, time: ts}, window: {size: 1h}, aggregates: {n: count(), a: avg(v), s: last(s), at: time_of_min(v)}}
                  - {name: days, input: {pipeline: hours}, %s}
                """.formatted(settings)).replace("covered number, ", ""))
                .isEqualTo(columns);
    }

    @Test
    void theTableHasTheWholeKafkaKeyUnderItsNewNames() {
        assertThat(new PostgresTable(schema("""
                input: {key: [id, phase], time: ts}
                window: {size: 1h}
                aggregates: {'"Verbrauch (kWh)"': sum(v), order: count(), t.mean: avg(v)}
                output: {fields: [id, window_start, '"Verbrauch (kWh)"', order, t], rename: {id: meter, window_start: from}}
                """)).ddl()).isEqualTo("""
                CREATE TABLE "test" (
                  "meter" text NOT NULL,
                  "phase" text NOT NULL,
                  "from" timestamptz NOT NULL,
                  "window_end" timestamptz NOT NULL,
                  "Verbrauch_kWh" numeric,
                  "order" bigint,
                  "t_mean" double precision,
                  PRIMARY KEY ("meter", "phase", "from", "window_end")
                );
                """);
    }

    @Test
    void anEpisodeIsKeyedByItsStartAndMayLackItsEnd() {
        String config = INPUT + "hold: 1h\nwindow: {by: reason, while: v > 0}\noutput: {types: {reason: text}}";
        assertThat(new PostgresTable(schema(config)).ddl())
                .contains(
                        "\"window_end\" timestamptz,",
                        "\"open\" boolean,",
                        "\"reason\" text,",
                        "KEY (\"id\", \"window_start\")");
        ServiceSettings settings = Configs.parse(config);
        Harness harness = new Harness(config, EmitStrategy.LIVE)
                .send("{\"id\":1,\"ts\":" + Harness.START + ",\"v\":1,\"reason\":4}")
                .pass("1m");
        assertThat(Rows.table(harness.lastRows(), "window_end open reason")).containsExactly("null true 4");
        Typed.assertRowsFit(settings, settings.pipelineOrLast(null), harness.lastRows());
    }

    @Test
    void rowsWithoutAWindowAreToldApartByTheirOffsets() {
        RowSchema schema = schema(INPUT + "output: {topic: t, time_format: epoch_ms, types: {v: number}}");
        assertThat(new PostgresTable(schema).ddl())
                .contains("\"time\" bigint,", "PRIMARY KEY (\"id\", \"_partition\", \"_offset\")");
        assertThat(JdbcSink.of(schema).text()).contains("\"transforms.position.offset.field\":\"_offset\"");
        assertThat(schema.notes(false)).singleElement().asString().contains("have no column");
    }

    @Test
    void aSinkForJsonIsRefusedWhereItWouldLoseValuesAndTheHintMendsThat() {
        String config = WINDOWED + "aggregates: {'\"it''s\"': last(s), all: collect(v)}\noutput: {topic: t%s}";
        String hint = "types: {'\"it''s\"': text, all: json}";
        assertThatThrownBy(() -> JdbcSink.of(schema(config.formatted(""))))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("output." + hint);
        assertThat(JdbcSink.of(schema(config.formatted(", " + hint))).text()).contains("it_s");
    }

    @Test
    void aSinkForAvroNamesTheRegistryAndNoSecret() {
        assertThat(JdbcSink.of(schema("""
                registry: {url: 'https://me:hidden@registry.example.com'}
                pipelines: {name: p, input: {key: id, time: ts}, output: {topic: t, format: avro}}
                """)).text())
                .contains(
                        "io.confluent.connect.avro.AvroConverter",
                        "\"key.converter.schema.registry.url\":\"https://registry.example.com\"")
                .doesNotContain("hidden");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            types: {totl: number} => did you mean "total"
            types: {total: string} => "string" is written text
            types: {total: money} => is not one of text, integer
            types: {total: } => it needs a
            rename: {total: kwh}, types: {total: double} => types apply after rename, so write kwh
            fields: [id], types: {total: double} => the rows have no column
            types: {id: integer} => a key field can only be text
            rename: {id: d.id}, types: {d: json} => a key field can only be text
            types: {window_start: text} => output.time_format
            types: {t: number} => it is an object
            types: {t: json, t.n: integer} => would overwrite the type of t
            format: protobuf => is not one of json, avro
            """)
    void wrongSettingsSayWhatToWrite(String output, String message) {
        assertThatThrownBy(
                        () -> schema(WINDOWED + "aggregates: {total: sum(v), t.n: count()}\noutput: {" + output + "}"))
                .hasMessageStartingWith("test.yaml:6: output.")
                .hasMessageContaining(message);
    }

    @Test
    void theServiceNeedsARegistryForAvroAndARunDoesNot() {
        String yaml = "pipelines: {name: p, input: {topic: a, key: id, time: ts}, output: {topic: t, format: avro}}";
        assertThat(schema(yaml).isAvro()).isTrue();
        assertThatThrownBy(() -> ConfigFile.parse("c.yaml", yaml, Map.of(), Purpose.SERVE))
                .hasMessageContaining("add registry:");
    }

    @Test
    void aListThatGrowsByBeingTextIsCutToFitItsMessage() {
        Harness harness = new Harness(
                WINDOWED + "aggregates: {all: collect(s)}\noutput: {types: {all: json}}", EmitStrategy.AT_END);
        for (int second = 0; second < 40; second++) {
            harness.send("{\"id\":1,\"ts\":" + second + ",\"s\":\"" + "\\\"".repeat(10_000) + "\"}");
        }
        Fields row = harness.finish().lastRows().get(0);
        assertThat(RowFitter.size(row)).isBetween(900_000, RowFitter.DEFAULT_MESSAGE_BYTES);
        assertThat(row.get("truncated")).isEqualTo(Value.Bool.TRUE);
        assertThat(Messages.json(row.get("all").text())).isInstanceOf(Value.Items.class);
    }

    @Test
    void declaringATypeRevisesNoRow() {
        String config = WINDOWED + "aggregates: {total: sum(v)}\n";
        Harness harness = new Harness(config, EmitStrategy.LIVE)
                .send("{\"id\":1,\"ts\":0,\"v\":2}")
                .pass("2m");
        assertThat(harness.takeSent()).hasSize(1);
        harness.restart(config + "output: {types: {total: double}}")
                .send("{\"id\":1,\"ts\":1,\"v\":0}")
                .pass("2m");
        assertThat(harness.takeSent()).isEmpty();
        harness.send("{\"id\":1,\"ts\":2,\"v\":1}").pass("2m");
        assertThat(Rows.table(harness.lastRows(), "revision total")).containsExactly("1 3.0");
    }

    @Test
    void theComposeProfileHasWhatTheCommandPrints() {
        ServiceSettings config = ConfigFile.load(java.nio.file.Path.of("docker/weir.yaml"), Map.of(), Purpose.RUN);
        RowSchema schema = new RowSchema(config, config.pipelineOrLast(null));
        assertThat(new File("docker/database/table.sql")).hasContent(new PostgresTable(schema).ddl());
        assertThat(new File("docker/database/sink.json")).hasContent(JsonText.indented(JdbcSink.of(schema)));
        assertThat(schema.notes(false)).isEmpty();
        assertThat(new File("docker/compose.yaml"))
                .content()
                .contains(
                        "./database/table.sql:",
                        "./database/sink.json:",
                        "DATABASE_URL:",
                        "DATABASE_USER:",
                        "DATABASE_PASSWORD:");
    }
}
