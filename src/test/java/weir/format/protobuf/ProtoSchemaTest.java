package weir.format.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.proto;
import static weir.testing.Binary.quoted;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.ListValue;
import com.google.protobuf.Struct;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.format.MessageType;
import weir.json.Selection;
import weir.message.Rejected;
import weir.testing.Messages;
import weir.testing.Seeds;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

class ProtoSchemaTest {
    private static final String HEAD = """
            syntax = "proto3";
            import "google/protobuf/duration.proto";
            import "google/protobuf/struct.proto";
            import "google/protobuf/timestamp.proto";
            import "google/protobuf/wrappers.proto";
            import "google/type/date.proto";
            import "google/type/decimal.proto";
            import "confluent/type/decimal.proto";
            import "nanopb.proto";
            """;

    private static ProtoSchema parse(String text) {
        return ProtoSchema.parse("t.proto", text, name -> null);
    }

    private static Value read(ProtoSchema schema, byte[] bytes, int... indexes) throws Rejected {
        return schema.type(indexes.length == 0 ? new int[1] : indexes).read(bytes, 0, Selection.ALL);
    }

    private static Value read(String fields, byte[] bytes) throws Rejected {
        return read(parse(HEAD + "message M { " + fields + " } enum S { OFF = 0; RUN = 1; }"), bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            double a = 1; int32 b = 2; bool c = 3; string d = 4; S e = 5; | ``           | {'a':0.0,'b':0,'c':false,'d':'','e':'OFF'}
            optional double a = 1; M b = 2; oneof o { int32 c = 3; }      | ``           | {}
            repeated int32 a = 1; map<string, int32> b = 2;               | ``           | {'a':[],'b':{}}
            optional int32 a = 1 [(nanopb).max_size = 4];                 | 08 00        | {'a':0}
            uint64 a = 1;                    | 08 ffffffffffffffffff01                   | {'a':18446744073709551615}
            fixed32 a = 1; sint32 b = 2;     | 0d ffffffff 10 03                         | {'a':4294967295,'b':-2}
            int32 a = 1;                     | 08 ffffffffffffffffff01                   | {'a':-1}
            float a = 1;                     | 0d cdcca841                               | {'a':21.1}
            bytes a = 1;                     | 0a 02 00ff                                | {'a':'00ff'}
            S a = 1; S b = 2;                | 08 01 10 07                               | {'a':'RUN','b':7}
            repeated int32 a = 1;            | 0a 02 0102 08 03                          | {'a':[1,2,3]}
            int32 a = 1000;                  | 08 05 c03e 06 12 01 00                    | {'a':6}
            map<int32, string> a = 1;        | 0a 05 0807 120178 0a 00                   | {'a':{'7':'x','0':''}}
            oneof o { int32 a = 1; int32 b = 2; } | 08 01 10 00                          | {'b':0}
            google.protobuf.Timestamp a = 1; | 0a 08 08808293d206 1001                   | {'a':'2026-07-01T07:25:52.000000001Z'}
            google.protobuf.Duration a = 1;  | 0a 08 085a 1080cab5ee01                   | {'a':90.5}
            google.protobuf.DoubleValue a = 1; google.protobuf.Int32Value b = 2; | 0a 00 | {'a':0.0}
            google.type.Date a = 1;          | 0a 07 08ea0f 1007 1801                    | {'a':'2026-07-01'}
            google.type.Decimal a = 1;       | 0a 05 0a03 322e35                         | {'a':2.5}
            confluent.type.Decimal a = 1;    | 0a 06 0a02 04d2 1802                      | {'a':12.34}
            """)
    void eachTypeBecomesItsValue(String fields, String bytes, String expected) throws Rejected {
        assertThat(read(fields, hex(bytes))).isEqualTo(Messages.json(quoted(expected)));
    }

    @Test
    void aStructIsItsJsonAndIsPruned() throws Rejected {
        com.google.protobuf.Value.Builder list = com.google.protobuf.Value.newBuilder()
                .setListValue(ListValue.newBuilder()
                        .addValues(com.google.protobuf.Value.newBuilder().setBoolValue(false)));
        Struct struct = Struct.newBuilder()
                .putFields(
                        "t",
                        com.google.protobuf.Value.newBuilder().setNumberValue(0).build())
                .putFields(
                        "n",
                        com.google.protobuf.Value.newBuilder()
                                .setNullValueValue(0)
                                .build())
                .putFields("l", list.build())
                .build();
        MessageType type =
                parse(HEAD + "message M { google.protobuf.Struct o = 1; }").type(new int[1]);
        byte[] bytes = proto(out -> out.writeMessage(1, struct));
        assertThat(type.read(bytes, 0, Selection.ALL))
                .isEqualTo(Messages.json(quoted("{'o':{'t':0.0,'n':null,'l':[false]}}")));
        assertThat(type.read(bytes, 0, Selection.of(List.of(Path.parse("o.t")))))
                .isEqualTo(Messages.json(quoted("{'o':{'t':0.0}}")));
    }

    @Test
    void presenceFollowsTheSyntax() throws Rejected {
        assertThat(read(parse("message M { optional int32 a = 1 [default = 5]; }"), hex("")))
                .isEqualTo(Fields.EMPTY);
        assertThatThrownBy(() -> read(parse("syntax = 'proto2'; message M { required int32 a = 1; }"), hex("")))
                .hasMessageEndingWith("the required field a is missing");
        String fields = "message M { int32 a = 1; int32 b = 2 [features.field_presence = %s]; }";
        assertThat(read(parse("edition = \"2023\";\n" + fields.formatted("IMPLICIT")), hex(""))
                        .text())
                .isEqualTo("{\"b\":0}");
        assertThat(read(
                                parse("edition = \"2023\";\noption features.field_presence = IMPLICIT;"
                                        + fields.formatted("EXPLICIT")),
                                hex(""))
                        .text())
                .isEqualTo("{\"a\":0}");
    }

    @Test
    void indexesCountAMapsEntryWhereItsFieldStands() throws Rejected {
        ProtoSchema schema = parse("""
                syntax = "proto3";
                enum Skipped { S = 0; }
                message First {}
                message Outer {
                  message A { int32 a = 1; }
                  map<string, string> tags = 1;
                  message B { int32 b = 1; }
                }""");
        assertThat(read(schema, hex("0801"), 1, 0).text()).isEqualTo("{\"a\":1}");
        assertThat(read(schema, hex("0801"), 1, 2).text()).isEqualTo("{\"b\":1}");
        assertThat(read(schema, hex("0801"), 1, 1).text())
                .as("by a writer that counts no entry")
                .isEqualTo("{\"b\":1}");
        assertThatThrownBy(() -> read(schema, hex(""), 2)).hasMessageContaining("no message at the index 2");
        assertThat(read(schema.only("Outer.B"), hex("0801")).text()).isEqualTo("{\"b\":1}");
        assertThatThrownBy(() -> schema.only(null))
                .hasMessageEndingWith("the choices are First, Outer, Outer.A, Outer.B");
    }

    @Test
    void importsResolveAndASerializedDescriptorWillDo() throws Rejected {
        DescriptorProtos.FileDescriptorProto unit =
                ProtoText.parse("u", "syntax = 'proto3'; package a.b; message Unit { int32 n = 1; }");
        Map<String, String> imports = Map.of(
                "all.proto", "import public 'unit.proto';",
                "unit.proto", Base64.getEncoder().encodeToString(unit.toByteArray()),
                "loop.proto", "import 'loop.proto';");
        String text = "syntax = 'proto3'; package a.c; import '%s'; message M { b.Unit u = 1; }";
        assertThat(read(ProtoSchema.parse("t", text.formatted("all.proto"), imports::get), hex("0a020801"))
                        .text())
                .isEqualTo("{\"u\":{\"n\":1}}");
        assertThatThrownBy(() -> ProtoSchema.parse("t", text.formatted("gone.proto"), imports::get))
                .hasMessageContainingAll("b.Unit", "not found: [gone.proto]");
        assertThatThrownBy(() -> ProtoSchema.parse("t", text.formatted("loop.proto"), imports::get))
                .hasMessageContaining("circle");
        assertThatThrownBy(() -> parse("message M {\n int32 a = ; }"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("t.proto:2");
        assertThatThrownBy(() -> parse("message M { ".repeat(50_000))).isInstanceOf(UserError.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string a = 1;          | 0a ffffffff07 41 | promises more bytes
            bytes a = 1;           | 0a ffffffff0f 41 | promises more bytes
            M a = 1;               | 0a ffffffff07    | promises more bytes
            repeated double a = 1; | 0a ffffffff07    | promises more bytes
            int32 a = 1;           | 12 ffffffff07    | promises more bytes
            int32 a = 1;           | 08               | ends too early
            double a = 1;          | 08 01            | a has the wire type 0 and not 1
            string a = 1;          | 0a 02 c328       | invalid UTF-8
            int32 a = 1;           | 00               | invalid tag
            int32 a = 1;           | 14               | end-group tag
            """)
    void bytesThatDoNotFitAreRefused(String fields, String bytes, String cause) {
        assertThatThrownBy(() -> read(fields, hex(bytes)))
                .isInstanceOf(Rejected.class)
                .hasMessageContaining(cause);
    }

    @Test
    void nestingAndTheNumberOfValuesAreLimited() throws Rejected {
        byte[] deep = new byte[0];
        for (int level = 1; level < Value.MAX_DEPTH; level++) {
            byte[] inner = deep;
            deep = proto(out -> out.writeByteArray(1, inner));
        }
        byte[] deepest = deep;
        assertThat(read("M a = 1;", deepest)).isEqualTo(Messages.json("{\"a\":".repeat(99) + "{}" + "}".repeat(99)));
        assertThatThrownBy(() -> read("M a = 1;", proto(out -> out.writeByteArray(1, deepest))))
                .hasMessageContaining("nested more than 100");
        assertThatThrownBy(() -> read("int32 a = 1;", hex("13".repeat(100_000))))
                .isInstanceOf(Rejected.class);
        assertThatThrownBy(() -> read("repeated bool a = 1;", proto(out -> out.writeByteArray(1, new byte[2_000_001]))))
                .hasMessageContaining("more than 2000000 values");
    }

    @Test
    void fieldsInAnyOrderAndTwiceGiveWhatProtobufsOwnParserDoes() {
        String text = """
                syntax = "proto3";
                message M {
                  int64 a = 1; optional int64 b = 2; repeated int64 c = 3; M d = 4; repeated M e = 5;
                  oneof o { int64 f = 6; M g = 7; }
                }""";
        Descriptor descriptor =
                ProtoLinker.link("t", text, name -> null).getMessageTypes().get(0);
        ProtoSchema schema = parse(text);
        Seeds.repeat(300, random -> {
            byte[] bytes = anyFields(random, 3);
            Selection selection = random.nextInt(4) == 0
                    ? Selection.ALL
                    : Selection.of(Stream.generate(() ->
                                    Seeds.pick(random, "a", "b", "c", "c.a", "d", "d.d.a", "e[0].f", "f", "g.c[0]"))
                            .limit(3)
                            .map(Path::parse)
                            .toList());
            try {
                assertThat(schema.type(new int[1]).read(bytes, 0, selection))
                        .isEqualTo(selection.prune(twin(DynamicMessage.parseFrom(descriptor, bytes))));
            } catch (Rejected | InvalidProtocolBufferException e) {
                throw new AssertionError(e);
            }
        });
    }

    private static byte[] anyFields(Random random, int depth) {
        return proto(out -> {
            for (int left = depth == 0 ? 0 : random.nextInt(8); left > 0; left--) {
                int number = 1 + random.nextInt(9);
                if (List.of(4, 5, 7, 9).contains(number)) {
                    out.writeByteArray(number, anyFields(random, depth - 1));
                } else {
                    out.writeInt64(number, random.nextInt(5) - 1);
                }
            }
        });
    }

    private static Value twin(Object value) {
        if (value instanceof DynamicMessage message) {
            Fields.Builder members = new Fields.Builder();
            for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
                if (!field.hasPresence() || message.hasField(field)) {
                    members.put(field.getName(), twin(message.getField(field)));
                }
            }
            return members.build();
        }
        return value instanceof List<?> list
                ? new Value.Items(list.stream().map(ProtoSchemaTest::twin).toList())
                : Num.of((Long) value);
    }
}
