package weir.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.json.Json;
import weir.value.UserError;

class EntriesTest {
    private static final String FIRST = "{'ts':1,'v':[{'a':'}'}]}";
    private static final String SECOND = "{'ts':2}";
    private static final String LINES = json("A\nB\n");

    private static String json(String layout) {
        return layout.replace("A", FIRST).replace("B", SECOND).replace('\'', '"');
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "A\nB\n",
                "A\rB",
                "\uFEFF\r\n \r\nA\r\n\t\r\n  B\r\n\r\n",
                "AB",
                "[\nA,\nB\n]\n",
                "[A,\r\n B]",
                "[\n  A,\n  B,\n]",
                "{\n  'ts': 1,\n  'v': [\n    {'a': '}'}\n  ]\n}\n{\n  'ts': 2\n}\n",
                "{'ts':1,\n'v':[{'a':'}'}]}\nB"
            })
    void readsJsonInAnyLayout(String layout) {
        assertThat(Read.of(json(layout)).entries()).containsExactly(FIRST, SECOND);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'ts':", "{", "{'v':[", "{'ts':1,", "{'ts", "ts':1}", "not json", "at ts 5", "\0\1", "AB", "[A"
            })
    void aBadFirstLineCostsOnlyItself(String line) {
        Read read = Read.of(json(line + "\n") + LINES);
        assertThat(read.entries()).containsExactly("!", FIRST, SECOND);
        assertThat(read.lines()).containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'ts':x},", "{'ts':'1},", "{'ts':1,", "// note"})
    void aBadItemCostsOnlyItself(String item) {
        Read read = Read.of(json("[\r\n" + item + "\r\nA,\r\nB\r\n]"));
        assertThat(read.entries()).containsExactly("!", FIRST, SECOND);
        assertThat(read.lines()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void anArrayThatIsCutOffSaysSo() {
        assertThat(Read.of(json("[\nA,\nB")).entries())
                .containsExactly(FIRST, SECOND, "!the file ends before the array that starts on line 1 is closed");
    }

    @Test
    void anArrayOnOneLineIsABatchUntilItIsLong() {
        assertThat(Read.of(json("[A,B]\nB")).entries()).containsExactly("[" + FIRST + "," + SECOND + "]", SECOND);
        assertThat(Read.of(json("[" + "B,".repeat(200_000) + "A]")).entries())
                .hasSize(200_001)
                .endsWith(SECOND, FIRST);
    }

    @Test
    void aLinePastTheLimitIsTooLargeAndOneAtItIsNot() {
        String fits = "{\"v\":\"" + "x".repeat(Json.MAX_BYTES - 8) + "\"}";
        Read read = Read.of(fits + " \n" + fits + "\r\n" + fits + fits + fits + "\n" + LINES);
        assertThat(read.entries())
                .map(entry -> entry.substring(0, 4))
                .containsExactly("!the", "{'v'", "!the", "{'ts", "{'ts");
        assertThat(read.lines()).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWhatAByteOrderMarkNames(String charset) throws IOException {
        byte[] bytes = "\uFEFFid\tts\r\nK\u00F6ln\t1\r\n".getBytes(Charset.forName(charset));
        assertThat(Read.of(bytes).entries()).containsExactly("{'id':'K\u00F6ln','ts':'1'}");
        assertThat(Read.of(gzip(bytes))).isEqualTo(Read.of(bytes));
    }

    @Test
    void readsEveryMemberOfAGzipFileAndRefusesATruncatedOne() throws IOException {
        byte[] member = gzip(LINES.getBytes(StandardCharsets.UTF_8));
        InputStream pipe = new SequenceInputStream(new ByteArrayInputStream(member), new ByteArrayInputStream(member));
        assertThat(Read.of(pipe, Read.USUAL).entries()).containsExactly(FIRST, SECOND, FIRST, SECOND);
        assertThatThrownBy(() -> Read.of(Arrays.copyOf(member, member.length - 10)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("truncated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"B\n", "B\r", "{\n'ts':2\n}\n", "id,ts\nx,2\n", "\uFEFFB\n"})
    void givesAMessageWithoutWaitingForTheNext(String layout) {
        InputStream silence = new InputStream() {
            @Override
            public int read() {
                throw new AssertionError("read too far");
            }
        };
        InputStream pipe = new SequenceInputStream(
                new ByteArrayInputStream(json(layout).getBytes(StandardCharsets.UTF_8)), silence);
        assertThat(Read.shown(Entries.open("f", pipe, Read.USUAL, warning -> {}).next()))
                .contains("'ts':", "2");
        InputStream recoded = new SequenceInputStream(
                new ByteArrayInputStream(json(layout).getBytes(StandardCharsets.UTF_8)), silence);
        assertThat(Read.shown(Entries.open("f", recoded, StandardCharsets.ISO_8859_1, Read.USUAL, warning -> {})
                        .next()))
                .contains("'ts':", "2");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, K\u00F6ln \u20AC",
        "Shift_JIS, \u6771\u4EAC",
        "UTF-16LE, \uD83D\uDE00",
        "GB18030, a\uD83D\uDE00"
    })
    void readsANamedEncoding(Charset encoding, String id) {
        byte[] file = ("id,ts\n" + (id + ",1\n").repeat(9000)).getBytes(encoding);
        Entries entries = Entries.open("f", new ByteArrayInputStream(file), encoding, Read.USUAL, warning -> {});
        assertThat(Stream.generate(entries::next).takeWhile(Objects::nonNull).map(Read::shown))
                .hasSize(9000)
                .containsOnly("{'id':'" + id + "','ts':'1'}");
    }

    @Test
    void aByteThatTheEncodingLacksSpoilsOnlyItsLine() {
        byte[] file = "id,ts\nA\u0081,1\nB,2\n".getBytes(StandardCharsets.ISO_8859_1);
        Entries entries = Entries.open(
                "f", new ByteArrayInputStream(file), Charset.forName("windows-1252"), Read.USUAL, warning -> {});
        assertThat(Read.shown(entries.next())).startsWith("!").contains("input.encoding");
        assertThat(Read.shown(entries.next())).isEqualTo("{'id':'B','ts':'2'}");
    }

    @Test
    void anEmptyFileSaysSo() {
        Read read = Read.of("\n \n");
        assertThat(read.entries()).isEmpty();
        assertThat(read.warnings()).containsExactly("f: the file is empty");
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
