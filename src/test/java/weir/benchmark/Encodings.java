package weir.benchmark;

import static weir.testing.Binary.quoted;

import java.util.function.LongFunction;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import weir.testing.Binary;
import weir.testing.LocalRegistry;

/** The plain load's messages in Avro and Protobuf, with a typed time, and framed for a registry. */
final class Encodings {
    private static final Schema AVRO = new Schema.Parser().parse(quoted("""
            {'type': 'record', 'name': 'Reading', 'fields': [
              {'name': 'device_id', 'type': 'string'},
              {'name': 'ts', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}},
              {'name': 'temperature', 'type': ['null', 'double']},
              {'name': 'humidity', 'type': ['null', 'double']},
              {'name': 'pressure', 'type': ['null', 'double']},
              {'name': 'fw', 'type': 'string'},
              {'name': 'rssi', 'type': 'int'},
              {'name': 'site', 'type': 'string'},
              {'name': 'ok', 'type': 'boolean'}]}"""));

    private static final String PROTOBUF = """
            syntax = "proto3";
            import "google/protobuf/timestamp.proto";
            message Reading {
              string device_id = 1;
              google.protobuf.Timestamp ts = 2;
              optional double temperature = 3;
              optional double humidity = 4;
              optional double pressure = 5;
              string fw = 6;
              sint32 rssi = 7;
              string site = 8;
              bool ok = 9;
            }""";

    private Encodings() {}

    static LongFunction<byte[]> avro(Load load, LocalRegistry registry) {
        byte[] prefix = Binary.prefix(registry.register(load.name() + "-value", "AVRO", AVRO.toString()));
        return n -> {
            GenericRecord record = new GenericData.Record(AVRO);
            record.put("device_id", load.key(n));
            record.put("ts", load.time(n));
            record.put(2 + Load.metric(n), Load.decimal(n));
            record.put("fw", "1.4.2");
            record.put("rssi", Load.rssi(n));
            record.put("site", "plant-7");
            record.put("ok", true);
            return Binary.joined(prefix, Binary.avro(AVRO, record));
        };
    }

    static LongFunction<byte[]> protobuf(Load load, LocalRegistry registry) {
        byte[] prefix = Binary.prefix(registry.register(load.name() + "-value", "PROTOBUF", PROTOBUF));
        return n -> Binary.joined(prefix, new byte[1], Binary.proto(out -> {
            out.writeString(1, load.key(n));
            out.writeByteArray(2, Binary.proto(time -> {
                time.writeInt64(1, load.time(n) / 1000);
                time.writeInt32(2, (int) (load.time(n) % 1000) * 1_000_000);
            }));
            out.writeDouble(3 + Load.metric(n), Load.decimal(n));
            out.writeString(6, "1.4.2");
            out.writeSInt32(7, Load.rssi(n));
            out.writeString(8, "plant-7");
            out.writeBool(9, true);
        }));
    }
}
