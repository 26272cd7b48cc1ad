package weir.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.quoted;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.format.LogicalValues;
import weir.json.Selection;
import weir.message.Rejected;
import weir.message.Rejection;
import weir.testing.Binary;
import weir.testing.Messages;
import weir.testing.Seeds;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

class AvroSchemaTest {
    private static final String NESTED = quoted("""
            {'type': 'record', 'name': 'N', 'fields': [
              {'name': 'a', 'type': ['null', 'long', 'string', {'type': 'enum', 'name': 'E', 'symbols': ['X', 'Y']}]},
              {'name': 'b', 'type': {'type': 'array', 'items': {'type': 'record', 'name': 'I', 'fields': [
                {'name': 'a', 'type': 'double'}, {'name': 'b', 'type': 'bytes'}, {'name': 'c', 'type': 'boolean'}]}}},
              {'name': 'c', 'type': {'type': 'map', 'values': ['int', 'I']}},
              {'name': 'd', 'type': {'type': 'fixed', 'name': 'F', 'size': 3}},
              {'name': 'e', 'type': ['null', 'int', 'N']}]}""");

    private static Value read(String schema, byte[] bytes) throws Rejected {
        return AvroSchema.parse(quoted(schema), List.of()).read(bytes, 0, Selection.ALL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'long','logicalType':'timestamp-millis'}       | 1782892800123       | '2026-07-01T08:00:00.123Z'
            {'type':'long','logicalType':'timestamp-micros'}       | 1782892800000001    | '2026-07-01T08:00:00.000001Z'
            {'type':'long','logicalType':'timestamp-nanos'}        | -1                  | '1969-12-31T23:59:59.999999999Z'
            {'type':'long','logicalType':'local-timestamp-millis'} | 1782892800000       | '2026-07-01T08:00:00'
            {'type':'long','logicalType':'timestamp-millis'}       | 1782892800000000000 | '1782892800000000 s after 1970'
            {'type':'int','logicalType':'date'}                    | 20635               | '2026-07-01'
            {'type':'int','logicalType':'time-millis'}             | 28800500            | '08:00:00.5'
            {'type':'long','logicalType':'unheard-of'}             | 9007199254740993    | 9007199254740993
            'float'                                                | 21.1                | 21.1
            'float'                                                | 123456.79           | 123456.79
            'float'                                                | 1.2345e-7           | 1.2345e-7
            'bytes'                                                | 'Hi'                | '4869'
            {'type':'enum','name':'S','symbols':['OFF','RUN']}     | 'RUN'               | 'RUN'
            ['null','double']                                      | {'double':0.5}      | 0.5
            ['null','double']                                      | null                | null
            """)
    void eachTypeBecomesItsValue(String schema, String datum, String expected) throws Rejected {
        assertThat(read(schema, Binary.avro(quoted(schema), datum))).isEqualTo(Messages.json(quoted(expected)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -12.34                    | -12.34
            12.00                     | 12.0
            18446744073709551617      | 18446744073709551617
            18446744073709551617.000  | 18446744073709551617
            1234567890123456.78901234 | "1234567890123456.78901234"
            0.30000000000000004       | 0.30000000000000004
            """)
    void aDecimalKeepsEveryDigit(BigDecimal decimal, String expected) throws Rejected {
        String schema = "{'type':'bytes','logicalType':'decimal','precision':38,'scale':" + decimal.scale() + "}";
        byte[] bytes = Binary.avro(
                Schema.create(Schema.Type.BYTES),
                ByteBuffer.wrap(decimal.unscaledValue().toByteArray()));
        assertThat(read(schema, bytes)).isEqualTo(Messages.json(expected));
    }

    @Test
    void aBigDecimalAndAUuidAreRead() throws Rejected {
        assertThat(read("{'type':'bytes','logicalType':'big-decimal'}", hex("08 04 04d2 04")))
                .isEqualTo(Num.of(12.34));
        assertThat(read(
                                "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
                                hex("00112233445566778899aabbccddeeff"))
                        .text())
                .isEqualTo("00112233-4455-6677-8899-aabbccddeeff");
    }

    @Test
    void timesAndFloatsAreThoseOfTheJdk() {
        Seeds.repeat(2000, random -> {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(-62_135_596_800L, 253_402_300_800L), Seeds.pick(random, 0, 7, 7000, 70_000_000));
            assertThat(LogicalValues.ofTime(time.getEpochSecond(), time.getNano(), false)
                            .text())
                    .isEqualTo(time.toString());
            String decimal = random.nextInt(1_000_000) + "e" + (random.nextInt(12) - 8);
            assertThat(LogicalValues.ofFloat(Float.parseFloat(decimal))).isEqualTo(Num.of(Double.parseDouble(decimal)));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'string'                         | feffffff0e 41   | MALFORMED | promises 2013265919 bytes where 1 are left
            'bytes'                          | 8080808080 40   | MALFORMED | promises
            'string'                         | 01              | MALFORMED | promises -1 bytes
            'string'                         | 04 c328         | MALFORMED | not UTF-8
            'long'                           | 80              | MALFORMED | ends too early
            'double'                         | 0102            | MALFORMED | ends too early
            'long'                           | 02 02           | MALFORMED | 1 bytes are left over
            'boolean'                        | 02              | MALFORMED | a boolean is 2
            ['null','int']                   | 04              | MALFORMED | the index 2
            {'type':'array','items':'null'}  | feffffffff0f 00 | MALFORMED | items where 1 bytes are left
            {'type':'array','items':'null'}  | 80897a 80897a 02 00 | TOO_LARGE | more than 2000000 values
            {'type':'fixed','name':'F','size':2000000000} | 00 | MALFORMED | promises
            {'type':'record','name':'R','fields':[{'name':'r','type':'R'}]} | 00 | TOO_LARGE | nested more than 100
            {'type':'bytes','logicalType':'decimal','scale':2000000000} | 02 01 | TOO_LARGE | digits
            """)
    void bytesThatDoNotFitAreRefused(String schema, String bytes, Rejection.Reason reason, String cause) {
        assertThatThrownBy(() -> read(schema, hex(bytes)))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Rejected.class, e -> assertThat(e.rejection().reason()).isEqualTo(reason));
    }

    @Test
    void anArrayMayComeInBlocksThatKnowTheirSize() throws Rejected {
        assertThat(read("{'type':'array','items':'int'}", hex("03 04 02 04  02 06  00")))
                .isEqualTo(Messages.json("[1,2,3]"));
    }

    @Test
    void aSchemaThatDoublesItselfIsNotFollowed() {
        String schema = "{'type':'record','name':'R0','fields':[]}";
        for (int level = 1; level <= 40; level++) {
            schema = "{'type':'record','name':'R%d','fields':[{'name':'a','type':%s},{'name':'b','type':'R%d'}]}"
                    .formatted(level, schema, level - 1);
        }
        AvroSchema bomb = AvroSchema.parse(quoted(schema), List.of());
        assertThatThrownBy(() -> bomb.read(new byte[0], 0, Selection.of(List.of())))
                .hasMessageContaining("values");
    }

    @Test
    void whatAvroWritesIsReadBackWithOnlyTheSelectedFields() {
        Schema schema = new Schema.Parser().parse(NESTED);
        AvroSchema reader = AvroSchema.parse(NESTED, List.of());
        Seeds.repeat(150, random -> {
            Object datum =
                    new RandomData(schema, 1, random.nextLong()).iterator().next();
            Selection selection = random.nextInt(4) == 0
                    ? Selection.ALL
                    : Selection.of(Stream.generate(() -> Seeds.pick(
                                    random,
                                    "a",
                                    "b",
                                    "b[0].a",
                                    "b[1].c",
                                    "b.a",
                                    "c",
                                    "c.a",
                                    "d",
                                    "e.a",
                                    "e.e.b[0].b",
                                    "x"))
                            .limit(3)
                            .map(Path::parse)
                            .toList());
            try {
                assertThat(reader.read(Binary.joined(hex("ffff"), Binary.avro(schema, datum)), 2, selection))
                        .isEqualTo(selection.prune(twin(datum)));
            } catch (Rejected e) {
                throw new AssertionError(e);
            }
        });
    }

    private static Value twin(Object datum) {
        Fields.Builder members = new Fields.Builder();
        if (datum instanceof GenericRecord record) {
            record.getSchema().getFields().forEach(field -> members.put(field.name(), twin(record.get(field.pos()))));
            return members.build();
        } else if (datum instanceof Map<?, ?> map) {
            map.forEach((name, value) -> members.put(name.toString(), twin(value)));
            return members.build();
        } else if (datum instanceof List<?> list) {
            return new Value.Items(list.stream().map(AvroSchemaTest::twin).toList());
        } else if (datum instanceof ByteBuffer bytes) {
            return new Value.Text(HexFormat.of().formatHex(bytes.array(), 0, bytes.limit()));
        } else if (datum instanceof GenericData.Fixed fixed) {
            return new Value.Text(HexFormat.of().formatHex(fixed.bytes()));
        }
        return datum == null || datum instanceof Number || datum instanceof Boolean
                ? Messages.json(String.valueOf(datum))
                : new Value.Text(datum.toString());
    }
}
