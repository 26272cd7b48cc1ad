package weir.file.print;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weir.json.Json;
import weir.value.Fields;

class PrintFormatTest {
    @Test
    void columnsAreThoseOfAllRowsWithNestedFieldsDotted() throws Exception {
        assertThat(printed(PrintFormat.CSV, false, "{'id':'A','p':null}", "{'id':'B','p':{'x':1},'p.x':2,'all':[1,2]}"))
                .containsExactly("id,p.x,p.x_,all", "A,,,", "B,1,2,\"[1,2]\"");
    }

    @Test
    void aLiveTableStartsAnewForANewColumn() throws Exception {
        assertThat(printed(PrintFormat.CSV, true, "{'a':null}", "{'a':1}", "{'b':2}", "{'a':3}"))
                .containsExactly("a", "\"\"", "1", "", "a,b", ",2", "3,");
    }

    @Test
    void csvGuardsTextAndHeadersButNotNumbers() throws Exception {
        assertThat(printed(PrintFormat.CSV, false, "{'=a':-3,'b':' @x','c':'x;=1','d':'say \\'hi\\'','e':'-3 C'}"))
                .containsExactly("'=a,b,c,d,e", "-3,' @x,\"x;=1\",\"say \"\"hi\"\"\",'-3 C");
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "TABLE", "MARKDOWN"})
    void ordinaryNumbersHaveNoExponent(PrintFormat format) throws Exception {
        List<String> lines =
                printed(format, false, "{'a':11851824.5,'b':-1e-6,'c':1.5e20,'d':1e21,'e':9e-7,'f':[2.5e-4],'g':2.0}");
        assertThat(lines.get(lines.size() - 1).split("[^-\\w.]+"))
                .containsSubsequence(
                        "11851824.5", "-0.000001", "150000000000000000000", "1.0E21", "9.0E-7", "0.00025", "2.0");
    }

    @Test
    void markdownKeepsTextAsText() throws Exception {
        assertThat(printed(PrintFormat.MARKDOWN, false, "{'window_start':'a|b\\n<i>_c_','n':1.5}"))
                .containsExactly("| window_start | n |", "| --- | --- |", "| a\\|b\\n\\<i\\>\\_c\\_ | 1.5 |");
    }

    @Test
    void aTableAlignsNumbersToTheRight() throws Exception {
        assertThat(printed(PrintFormat.TABLE, false, "{'id':'\u6771\u4EAC','n':5}", "{'id':'abc','n':1200}"))
                .containsExactly("id       n", "----  ----", "\u6771\u4EAC     5", "abc   1200");
    }

    @ParameterizedTest
    @EnumSource
    void noControlCharacterIsPrintedRaw(PrintFormat format) throws Exception {
        String text = "\\u001B[2J\\u009B\\u007F\\u202E\\r";
        assertThat(printed(format, false, "{'a" + text + "':'" + text + "'}"))
                .allMatch(line -> line.matches("[ -~]+"))
                .last()
                .asString()
                .contains("\\u001B", "\\u009B", "\\u202E");
    }

    private static List<String> printed(PrintFormat format, boolean live, String... rows) throws Json.Unreadable {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RowWriter writer = format.writer(out, live)) {
            for (String row : rows) {
                writer.write((Fields) Json.parse(row.replace('\'', '"').getBytes(StandardCharsets.UTF_8)));
            }
            writer.finish();
        }
        return List.of(out.toString(StandardCharsets.UTF_8).split("\n"));
    }
}
