package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Binary.AVRO_READING;
import static weir.testing.Binary.PROTO_READING;
import static weir.testing.Binary.avroReading;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.joined;
import static weir.testing.Binary.prefix;
import static weir.testing.Binary.protoReading;
import static weir.testing.Rig.eventually;

import java.nio.file.Path;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.message.SchemaHeaders;
import weir.testing.Configs;
import weir.testing.LocalRegistry;
import weir.testing.LocalService;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;

class RegistryIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private final LocalRegistry registry = rig.closing(new LocalRegistry().requireLogin("Bearer s3cret"));
    private final Producer<byte[], byte[]> producer = rig.closing(SharedBroker.binaryProducer());

    private void send(String topic, byte[] header, byte[]... value) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(rig.name(topic), joined(value));
        if (header != null) {
            record.headers().add(SchemaHeaders.VALUE, header);
        }
        SharedBroker.await(producer.send(record));
    }

    @Test
    void aPipelineWaitsForItsRegistryWhileAnotherGoesOnAndNothingIsLost() {
        String config = "registry: {url: '" + registry.url() + "', bearer_token: s3cret}\n" + """
                pipelines:
                  - name: avro
                    input: {topic: @avro, format: avro, key: id, time: ts}
                    window: {size: 1m}
                    aggregates: {total: sum(v)}
                    output: {topic: @avro-out}
                  - name: proto
                    input: {topic: @proto, format: protobuf, key: id, time: ts}
                    output: {topic: @proto-out}
                """;
        rig.topic("avro", 1);
        rig.topic("proto", 1);
        int older = registry.nextId(200).register(rig.name("avro-value"), "AVRO", AVRO_READING);
        int newer = registry.register(
                rig.name("avro-value"),
                "AVRO",
                AVRO_READING.replace("]}", ",{\"name\":\"ok\",\"type\":\"boolean\"}]}"));
        byte[] proto = joined(prefix(registry.register(rig.name("proto-value"), "PROTOBUF", PROTO_READING)), hex("00"));
        send("avro", null, prefix(older), avroReading("A", 1, 1));
        send("proto", proto, protoReading("A", 1, 0));
        send("proto", proto, hex("0a7f00"));
        LocalService service = rig.start(config);
        TopicView sums = rig.view("avro-out");
        TopicView readings = rig.view("proto-out");
        sums.awaitRows("id total", "A 1");
        readings.awaitMessages(1);

        registry.stop();
        send("avro", prefix(newer), avroReading("A", 2, 20), hex("01"));
        send("avro", null, prefix(older), avroReading("A", 3, 300));
        eventually(() -> assertThat(service.get("/health/ready").body())
                .contains("waiting for a schema: the registry at " + registry.url() + " does not answer"));
        send("proto", null, proto, protoReading("A", 2, 7));
        assertThat(readings.awaitMessages(2))
                .extracting(
                        row -> ((Fields) Messages.json(row.value())).get("v").text())
                .containsExactly("0", "7");
        assertThat(service.get("/api/pipelines").body())
                .contains("waiting for a schema")
                .doesNotContain("s3cret");

        registry.start();
        sums.awaitRows("id total", "A 321");
        assertThat(rig.deadLetters().messages())
                .singleElement()
                .satisfies(letter -> assertThat(letter.headers()).containsKey(SchemaHeaders.VALUE));
        assertThat(service.get("/api/dead-letters").body())
                .contains("\"message_hex\":\"0a7f00\"", "do not fit their Protobuf schema");

        Path file = rig.config(config);
        WeirProcess backfill = rig.run(
                "backfill", file, "--pipeline", "avro", "--from", "2026-07-01", "--to", "2026-07-02", "--dry-run");
        assertThat(backfill.output()).contains("\"total\":321");
        WeirProcess check = rig.run("check", "--connect", rig.config(config.replace("sum(v)", "sum(vv)")));
        assertThat(check.log().lines())
                .containsExactly("avro: the latest schema of " + rig.name("avro-value")
                        + " has no field vv; did you mean \"v\"?");

        assertThatNewSchemasCountAmidUnknownIds(readings, 2);
    }

    private void assertThatNewSchemasCountAmidUnknownIds(TopicView readings, int before) {
        int asked = registry.requests().size();
        for (int round = 1; round <= 2; round++) {
            for (int id = 0; id < 1500; id++) {
                producer.send(new ProducerRecord<>(rig.name("proto"), prefix(10_000 * round + id)));
            }
            String schema = PROTO_READING + "// Version " + round + "\n";
            int id = registry.nextId(10_000 * round + 5000).register(rig.name("proto-value"), "PROTOBUF", schema);
            send("proto", null, prefix(id), hex("00"), protoReading("A", 2 + round, 1));
            assertThat(readings.awaitMessages(before + round)).hasSize(before + round);
        }
        assertThat(registry.requests()).hasSizeLessThan(asked + 1500);
    }

    @Test
    void aJsonPipelineLoadsNoClassOfTheBinaryFormats() {
        Path config = rig.config("registry: {url: '" + registry.url() + "'}\n" + Configs.SUMS);
        WeirProcess run = rig.variable("WEIR_JAVA_OPTS", "-Xlog:class+load=info:stderr")
                .launch("run", config, rig.file("in.jsonl", Messages.reading("A", 0, 1)));
        assertThat(run.status()).isZero();
        assertThat(run.log())
                .contains("weir.format.decode.Decoders")
                .doesNotContain("org.apache.avro", "com.google.protobuf", "com.squareup", "java.net.http");
    }
}
