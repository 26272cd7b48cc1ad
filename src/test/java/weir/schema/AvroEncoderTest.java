package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.plan.PipelineSettings;
import weir.registry.RegistryClient;
import weir.row.RowEncoder;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.LocalRegistry;

class AvroEncoderTest {
    @AutoClose
    final LocalRegistry registry = new LocalRegistry();

    private ServiceSettings config(String pipeline) {
        return Configs.parse(
                "registry: {url: '" + registry.url() + "'}\npipelines:\n  - name: p\n" + pipeline.indent(4));
    }

    /** The key and the value of each row, as Avro's own reader shows them. */
    private List<String> send(String pipeline, String input) {
        ServiceSettings config = config(pipeline);
        PipelineSettings settings = config.pipeline("p");
        RowEncoder encoder = new AvroEncoder(new RowSchema(config, settings), new RegistryClient(config.registry()));
        return new Harness(config, EmitStrategy.AT_END, 1L << 30)
                .send(input).finish().sent().stream()
                        .flatMap(one -> Stream.of(
                                encoder.key(one.row().identity(settings.output().timeStyle())),
                                encoder.value(encoder.typed(one.shaped()))))
                        .map(bytes -> read(registry, bytes)
                                .toString()
                                .replace("\": ", "\":")
                                .replace(", \"", ",\""))
                        .toList();
    }

    static GenericRecord read(LocalRegistry registry, byte[] framed) {
        assertThat(framed[0]).isZero();
        Schema schema = new Schema.Parser()
                .parse(registry.schema(ByteBuffer.wrap(framed).getInt(1)));
        return Uncheck.get(() -> new GenericDatumReader<GenericRecord>(schema)
                .read(null, DecoderFactory.get().binaryDecoder(framed, 5, framed.length - 5, null)));
    }

    private List<String> refusals(String pipeline) {
        ServiceSettings config = config(pipeline);
        return AvroEncoder.refusals(new RowSchema(config, config.pipeline("p")), new RegistryClient(config.registry()));
    }

    @Test
    void eachColumnHasOneTypeAndWhatDoesNotFitIsRescued() {
        assertThat(send("""
                input: {key: [id, phase], time: ts}
                window: {size: 1m}
                aggregates: {t.sum: sum(v), n: count(), hi: max(x), state: last(s), all: collect(v), m: last(m)}
                output: {topic: t, format: avro, zone: Europe/Berlin, fields: [id, window_end, t, n, hi, state, all, m], rename: {id: meter}, types: {m: integer}}
                """, """
                {"id":7,"ts":0,"v":0,"x":1.5,"s":3,"m":9223372036854775807}
                {"id":7,"phase":"L1","ts":60,"v":9007199254740993,"x":"ERR","m":0.5}
                """)).containsExactly("""
                {"meter":"7","phase":null,"window_start":0,"window_end":60000000}
                {"meter":"7","window_end":60000000,"t_sum":0.0,"n":1,"hi":1.5,"state":"3","all":"[0]","m":9223372036854775807,"truncated":null,"_rescued":null}
                {"meter":"7","phase":"L1","window_start":60000000,"window_end":120000000}
                {"meter":"7","window_end":120000000,"t_sum":9.007199254740992E15,"n":1,"hi":null,"state":null,"all":"[9007199254740993]","m":null,"truncated":null,\
                "_rescued":"{\\"m\\":0.5,\\"t\\":{\\"sum\\":9007199254740993},\\"hi\\":\\"ERR\\"}"}
                """.split("\n"));
        assertThat(registry.subjects()).containsOnlyKeys("t-key", "t-value");
        assertThat(registry.schema(1)).contains("timestamp-micros");
    }

    @Test
    void fieldsThatTheConfigDoesNotNameAreRescued() {
        assertThat(send("""
                input: {key: [], time: ts}
                output: {topic: t, format: avro, time_format: epoch_ms, types: {p.t: double, j: json}}
                """, """
                {"ts":1,"p":{"t":2,"h":40},"fw":"1.2","j":"x"}
                {"ts":2,"p":5,"_rescued":null}
                """)).containsExactly("""
                {}
                {"time":1000,"p_t":2.0,"j":"\\"x\\"","_rescued":"{\\"p\\":{\\"h\\":40},\\"fw\\":\\"1.2\\"}"}
                {}
                {"time":2000,"p_t":null,"j":null,"_rescued":"{\\"p\\":5}"}
                """.split("\n"));
        assertThat(registry.schema(2)).contains("timestamp-millis");
    }

    @Test
    void figuresMayComeAndGoAndTheKeyKeepsItsId() {
        String config =
                "input: {key: id, time: ts}\nwindow: {size: 1m}\naggregates: {%s}\noutput: {topic: t, format: avro%s}";
        send(config.formatted("a: sum(v), b: count()", ""), "");
        assertThat(refusals(config.formatted("a: avg(v), c: increase(v)", ""))).isEmpty();
        assertThat(refusals(config.formatted("a: count()", "")))
                .singleElement()
                .asString()
                .contains("t-value", "output.types");
        assertThat(refusals(config.formatted("a: sum(v)", ", rename: {id: meter}"))
                        .get(0))
                .contains("t-key");
        assertThat(registry.subjects().get("t-value")).hasSize(1);
        send(config.formatted("c: increase(v)", ""), "");
        assertThat(registry.subjects().get("t-value")).hasSize(2);
        assertThat(registry.subjects().get("t-key")).hasSize(1);
    }
}
