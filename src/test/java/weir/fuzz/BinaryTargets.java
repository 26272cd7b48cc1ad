package weir.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.joined;
import static weir.testing.Binary.prefix;
import static weir.testing.Binary.quoted;

import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import weir.format.ParsedSchema;
import weir.format.SchemaText;
import weir.format.decode.Decoders;
import weir.format.decode.KcatRecord;
import weir.format.decode.MessageFiles;
import weir.format.decode.SchemaSource;
import weir.format.decode.Schemas;
import weir.json.Json;
import weir.json.Selection;
import weir.message.FormatSettings;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.testing.Binary;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** Any bytes in a frame, a line of kcat or a container file give a value or a reason, and nothing else. */
final class BinaryTargets {
    private static final String AVRO = quoted("""
            {'type': 'record', 'name': 'N', 'fields': [
              {'name': 'id', 'type': 'string'},
              {'name': 'ts', 'type': {'type': 'long', 'logicalType': 'timestamp-micros'}},
              {'name': 'v', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 9, 'scale': 2}},
              {'name': 'day', 'type': {'type': 'int', 'logicalType': 'date'}},
              {'name': 'all', 'type': {'type': 'array', 'items': {'type': 'map', 'values': ['null', 'float', 'N']}}}]}""");

    private static final String PROTO = """
            syntax = "proto3";
            import "google/protobuf/struct.proto";
            import "google/protobuf/timestamp.proto";
            import "confluent/type/decimal.proto";
            message M {
              string id = 1; google.protobuf.Timestamp ts = 2; repeated sint64 v = 3; map<string, M> all = 4;
              oneof more { google.protobuf.Struct any = 5; confluent.type.Decimal exact = 6; }
              message Inner { M m = 1; }
            }""";

    private static final List<ParsedSchema> SCHEMAS = List.of(
            Schemas.parse(new SchemaText(InputFormat.AVRO, AVRO, Map.of())),
            Schemas.parse(new SchemaText(InputFormat.PROTOBUF, PROTO, Map.of())));

    private static final SchemaSource SOURCE = (id, message) -> SCHEMAS.get(id.number() & 1);
    private static final List<MessageDecoder> DECODERS = Stream.of(
                    InputFormat.AVRO, InputFormat.PROTOBUF, InputFormat.TEXT, null)
            .map(format -> Decoders.of(format == null ? null : new FormatSettings(format, null, null), null, SOURCE))
            .toList();

    private static final Selection SOME = Selection.of(List.of(Path.parse("v"), Path.parse("all[0].a.id")));
    private static final byte[] AVRO_RECORD =
            Binary.avro(AVRO, "{'id':'m','ts':1782863000000000,'v':'ab','day':9,'all':[{'a':{'float':1.5},'b':null}]}");
    private static final byte[] PROTO_RECORD = hex(
            "0a016d 1206 08808293d206 1a02 0304 2207 0a0161 1202 1802 2a09 0a07 0a0161 1202 2001 3206 0a0204d2 1802");

    private BinaryTargets() {}

    static boolean frame(byte[] input) {
        return decode(new Message("t", 0, 0, 0, -1, input, Fields.EMPTY, input, null));
    }

    static boolean kcat(byte[] input) {
        try {
            KcatRecord record = KcatRecord.parse(input);
            return record != null && decode(record.message(0, 0, true));
        } catch (Json.Unreadable e) {
            return false;
        }
    }

    /** Whether a binary decoder has taken it. */
    private static boolean decode(Message message) {
        boolean taken = false;
        for (MessageDecoder decoder : message.value() == null ? List.<MessageDecoder>of() : DECODERS) {
            try {
                Value some = decoder.decode(message, message.value(), SOME);
                assertThat(SOME.prune(decoder.decode(message, message.value(), Selection.ALL)))
                        .isEqualTo(some);
                decoder.framedKey(message);
                taken |= DECODERS.indexOf(decoder) < SCHEMAS.size();
            } catch (Rejected e) {
                assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
            }
        }
        return taken;
    }

    static boolean container(byte[] input) {
        Entries entries =
                MessageFiles.open("f", new ByteArrayInputStream(input), SOME, text -> Entries.of("f", () -> null));
        List<FileEntry> all =
                Stream.generate(entries::next).takeWhile(Objects::nonNull).toList();
        return !all.isEmpty() && all.stream().allMatch(FileEntry.Decoded.class::isInstance);
    }

    static List<byte[]> frames() {
        return List.of(
                joined(prefix(2), AVRO_RECORD),
                joined(hex("01" + "ab".repeat(16)), AVRO_RECORD),
                joined(prefix(1), hex("00"), PROTO_RECORD),
                joined(prefix(1), hex("04 00 02"), Binary.proto(out -> out.writeByteArray(1, PROTO_RECORD))));
    }

    static List<byte[]> kcatLines() {
        return List.of(
                Binary.kcatLine(frames().get(0), prefix(2), AVRO_RECORD),
                Binary.kcatLine(null, joined(prefix(1), hex("00")), PROTO_RECORD));
    }

    /** With a short schema, so that most damage falls on the blocks. */
    static List<byte[]> containers() {
        List<byte[]> block = List.of(hex("04 02 04 00"), hex("00"), hex("02 80897a 00"));
        return Stream.of("null", "deflate", "snappy", "zstandard", "bzip2")
                .map(codec -> Binary.container(
                        quoted("{'type':'array','items':'int'}"), codec, Collections.nCopies(4, block)))
                .toList();
    }
}
