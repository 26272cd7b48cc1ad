package weir.testing;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Binary messages, written by the formats' own libraries. */
public final class Binary {
    public static final String AVRO_READING = quoted("""
            {'type': 'record', 'name': 'Reading', 'fields': [
              {'name': 'id', 'type': 'string'},
              {'name': 'ts', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}},
              {'name': 'v', 'type': 'long'}]}""");

    public static final String PROTO_READING = """
            syntax = "proto3";
            package plant;
            import "google/protobuf/timestamp.proto";
            message Reading { string id = 1; google.protobuf.Timestamp ts = 2; int64 v = 3; }
            """;

    public interface Writing {
        void to(CodedOutputStream out) throws IOException;
    }

    private Binary() {}

    /** JSON from text with single quotes, which are easier on the eye. */
    public static String quoted(String json) {
        return json.replace('\'', '"');
    }

    /** @param json the datum in Avro's JSON encoding */
    public static byte[] avro(String schema, String json) {
        Schema parsed = new Schema.Parser().parse(schema);
        try {
            return avro(
                    parsed,
                    new GenericDatumReader<>(parsed)
                            .read(null, DecoderFactory.get().jsonDecoder(parsed, quoted(json))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] avro(Schema schema, Object datum) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            new GenericDatumWriter<>(schema).write(datum, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** At that many seconds after {@link Harness#START}. */
    public static byte[] avroReading(String id, long seconds, long value) {
        return avro(
                AVRO_READING,
                "{'id': '%s', 'ts': %d, 'v': %d}".formatted(id, Harness.START / 1000 + 1000 * seconds, value));
    }

    /** As proto3 writes it: without a value of 0. */
    public static byte[] protoReading(String id, long seconds, long value) {
        return proto(out -> {
            out.writeString(1, id);
            out.writeByteArray(2, proto(time -> time.writeInt64(1, Harness.START / 1_000_000 + seconds)));
            if (value != 0) {
                out.writeInt64(3, value);
            }
        });
    }

    public static byte[] proto(Writing fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, 256);
        try {
            fields.to(out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A container file with a block for each list of encoded records. */
    public static byte[] container(String schema, String codec, List<List<byte[]>> blocks) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(CodecFactory.fromString(codec))
                    .create(new Schema.Parser().parse(schema), bytes, hex("5a".repeat(15) + "a5"));
            for (List<byte[]> block : blocks) {
                for (byte[] record : block) {
                    file.appendEncoded(ByteBuffer.wrap(record));
                }
                file.sync();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] prefix(int id) {
        return ByteBuffer.allocate(5).putInt(1, id).array();
    }

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    public static byte[] joined(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** As kcat -J writes it: control bytes are escaped, and all others stand as they are. */
    public static byte[] kcatLine(byte[] key, byte[] valueHeader, byte[] payload) {
        String headers =
                valueHeader == null ? "" : "\"headers\":[\"__value_schema_id\"," + kcatText(valueHeader) + "],";
        return ("{\"topic\":\"meters\",\"partition\":0,\"offset\":0,\"ts\":" + Harness.START / 1000 + "," + headers
                        + "\"key\":" + kcatText(key) + ",\"payload\":" + kcatText(payload) + "}\n")
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    private static String kcatText(byte[] bytes) {
        return bytes == null
                ? "null"
                : new String(bytes, StandardCharsets.ISO_8859_1)
                        .chars()
                        .mapToObj(next -> next < ' ' || next == '"' || next == '\\'
                                ? "\\" + "u%04X".formatted(next)
                                : Character.toString(next))
                        .collect(Collectors.joining("", "\"", "\""));
    }
}
