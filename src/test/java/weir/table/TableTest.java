package weir.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.value.DecimalMark;
import weir.value.UserError;

class TableTest {
    private static final String FIRST = "{'id':'007','ts':'1','v':2.5}";
    private static final String SECOND = "{'id':'B','ts':'2','v':1200}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,ts,v\n007,1,2.5\nB,2,1200\n",
                "id,ts,v\r007,1,2.5\r\nB,2,1200",
                "\uFEFF ID ; T S;V \r\n007;1; 2,5 \r\nB;2;1200\r\n",
                "id\tts\tv\n007\t1\t2.5\nB\t2\t1.2e3\n",
                "| id | ts | v |\n| 007 | 1 | 2,5 |\n| B | 2 | 1200 |\n",
                "  id   ts     v\n 007    1   2,5\n \"B\"   2  1200\n",
                "sep=;\nid;ts;v\n007;1;2,5\nB;2;1\u00A0200\n",
                "Values by ts\n\n[Export]\nts,2026\nid,ts,v\n007,1,2.5\nB,2,1200\n",
                "id;ts;v;;,,\n007;1;2,5;;\n;;;;,,\n  \nB;2;1200;;,\n\n",
                "id,ts,v\n007,1,2.5\n\uFEFFID,ts,v\nB,2,1200\n",
                "\"id\", \"ts\", \"v\"\n\"007\", \"1\", \"2.5\"\n\"B\", \"2\", \"1200\"\n",
                "id,\"t\r\ns\",\"\nv\"\n007,1,2.5\nB,2,1200\n",
                "# id,ts,v\n007,1,2.5\nB,2,1200\n",
                ",id,ts,v\n0,007,1,2.5\n1,B,2,1200\n"
            })
    void readsATableAsPeopleSaveIt(String text) {
        Read read = Read.of(text);
        assertThat(read.entries()).map(entry -> entry.replace("1200.0", "1200")).containsExactly(FIRST, SECOND);
        assertThat(read.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "0042, '0042'",
                "310207E4, '310207E4'",
                "12e3, '12e3'",
                "1E10, '1E10'",
                "0, 0",
                "-007, -7",
                "007.5, 7.5",
                "1e3, 1000.0",
                "1E+03, 1000.0",
                "1.5E3, 1500.0"
            })
    void aCodeKeepsItsSpelling(String cell, String value) {
        assertThat(Read.of("id,ts,v\nA,1," + cell + "\n").entries())
                .containsExactly("{'id':'A','ts':'1','v':" + value + "}");
    }

    @Test
    void takesSpacesForUnderscores() {
        assertThat(Read.of("id,ts, Flow  Rate ,flowLimit\nA,1,2,3\n", Read.columns("flow_rate", "flow_limit"))
                        .entries())
                .containsExactly("{'id':'A','ts':'1','flow_rate':2,'flowLimit':3}");
    }

    @Test
    void servesAPathWithAnIndex() {
        assertThat(Read.of(
                                "id,ts,Values[2],values[0],a[0].b\nA,1,2,3,4\n",
                                Read.columns("values[0]", "values[2]", "a[0].b"))
                        .entries())
                .containsExactly("{'id':'A','ts':'1','values':[3,null,2],'a':[{'b':4}]}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "COMMA # ; # 1.200/1,200/2.5 # 1200/1.2/2.5",
                "POINT # ; # 1,200/1.200/2,5 # 1200/1.2/2.5",
                "COMMA # , # \"1,200\"/\"2,5\" # 1.2/2.5",
                "POINT # , # \"1,200\"/7 # 1200/7"
            })
    void takesAGivenDecimalMark(DecimalMark mark, String separator, String cells, String numbers) {
        Columns usual = Read.USUAL;
        Columns marked = new Columns(usual.required(), usual.named(), usual.text(), List.of(), true, mark);
        String text = ("id;ts;v/" + cells).replace("/", "\nA;1;").replace(";", separator) + "\n";
        assertThat(Read.of(text, marked).entries())
                .map(entry -> entry.replaceAll(".*'v':|}", ""))
                .containsExactly(numbers.split("/"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"007,1,2.5\nB,2,1200\n", "007 1 2,5\nB 2 1200", "sep=;\nid;ts;v\n007;1;2,5\nB;2;1200\n"})
    void takesGivenNames(String text) {
        Columns usual = Read.USUAL;
        Columns given =
                new Columns(usual.required(), usual.named(), usual.text(), List.of("id", "ts", "v"), true, null);
        assertThat(Read.of(text, given).entries()).containsExactly(FIRST, SECOND);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "; # 1,234 # 1.234",
                "; # 1.234 # 1.234",
                "; # \u22122,5/\u22121,234 # -2.5/-1.234",
                "; # 1.200/1.234,5 # 1200/1234.5",
                "; # 1,200/1,234.5 # 1200/1234.5",
                "; # 1.200/1.234.567 # 1200/1234567",
                "; # 1.200/0.125/2,5 # 1.2/0.125/2.5",
                "; # 1 234,5/1'234.5/-1,5e3 # 1234.5/1234.5/-1500.0",
                "; # 1.200/2,5 # ?/2.5",
                "; # 2.5/1,200 # 2.5/?",
                "; # 192.168.100.200/1.200 # '192.168.100.200'/1.2",
                "; # TRUE/nan/1e999/12345678901234567890 # true/'nan'/'1e999'/12345678901234567890",
                ", # \"1,200\" # ?",
                ", # \"1,200\"/\"1,234.5\" # 1200/1234.5",
                ", # \"2,6\" # '2,6'"
            })
    void readsANumberRightOrNotAtAll(String separator, String cells, String expected) {
        String text = "ts" + separator + "v\n1" + separator + cells.replace("/", "\n1" + separator) + "\n";
        assertThat(Read.of(text).entries())
                .map(entry -> entry.startsWith("!") ? "?" : entry.replaceAll(".*'v':|}", ""))
                .containsExactly(expected.split("/"));
    }

    @Test
    void refusesWhenALateRowCastsDoubtOnAnEarlierNumber() {
        String text = "ts;v\n1;1.200\n" + "2;5\n".repeat(2000) + "3;1.234,5\n";
        assertThatThrownBy(() -> Read.of(text))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("f:2: \"1.200\" could be 1.200 or 1200, since line 2003 has \"1.234,5\"");
    }

    @Test
    void keepsQuotedCellsWholeAndCountsTheirLines() {
        Read read = Read.of("id,ts,v\r\nA,1,\"a, \"\"b\"\"\r\n\r\nc\r\n\"\r\nB,2,5\" pipe\r\n");
        assertThat(read.entries())
                .containsExactly("{'id':'A','ts':'1','v':'a, \\'b\\'\\n\\nc'}", "{'id':'B','ts':'2','v':'5\\' pipe'}");
        assertThat(read.lines()).containsExactly(2L, 6L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"A,0,\"7", "\"A,0,7", "A,\"0", "A,0,\"7\"x", "A,0,7,5"})
    void aBrokenRowCostsOnlyItself(String row) {
        Read read = Read.of("id,ts,v\n" + row + "\n007,1,2.5\n\"B\",2,1200\n");
        assertThat(read.entries().get(0)).startsWith("!");
        assertThat(read.entries().subList(1, 3)).containsExactly(FIRST, SECOND);
        assertThat(read.lines()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void twoStrayQuotesDoNotHideTheRowsBetweenThem() {
        assertThat(Read.of("id,ts,v\nA,0,\"x\n007,1,2.5\nA,3,x\"\n").entries())
                .hasSize(3)
                .contains(FIRST);
    }

    @Test
    void aShortRowLacksItsLastCellsUnlessTheFileIsCutOff() {
        Read read = Read.of("id,ts,v\nA,1\nA,2");
        assertThat(read.entries())
                .containsExactly(
                        "{'id':'A','ts':'1','v':null}",
                        "!the row has 2 cells for 3 columns; the file seems to be cut off");
        assertThat(read.warnings()).singleElement().asString().startsWith("f:2: the row has 2 cells");
    }

    @Test
    void aDottedNameServesAPath() {
        assertThat(Read.of("ts,A.b,c.d,e.f\n1,2,3,4\n", Read.columns("a.b", "c"))
                        .entries())
                .containsExactly("{'ts':'1','a':{'b':2},'c':{'d':3},'e.f':4}");
    }

    @Test
    void repeatedNamesAreKeptApartOrRefused() {
        assertThat(Read.of("ts,V,v,x,x\n1,2,3,4,5\n").entries())
                .containsExactly("{'ts':'1','V':2,'v':3,'x':4,'x_5':5}");
        assertThatThrownBy(() -> Read.of("ts,v,v\n1,2,3\n")).hasMessageStartingWith("f:1: columns 2 and 3");
    }

    @Test
    void saysWhyThereIsNoHeader() {
        assertThatThrownBy(() -> Read.of("id,tss,v\nA,1,1\n")).hasMessageContainingAll("\"ts\"", "mean \"tss\"");
        assertThatThrownBy(() -> Read.of("A,1,1\nA,2,1\n")).hasMessageContaining("input.columns");
        assertThatThrownBy(() -> Read.of("PK\3\4\0\0")).hasMessageContaining("not text");
    }

    @Test
    void namesTheLineThatIsNotUtf8() {
        Read read = Read.of("id,ts,v\nK\u00F6ln,1,1\nB,2,1200\n".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(read.entries())
                .containsExactly(
                        "!the line is not UTF-8 text; set input.encoding to the file's character set, such as windows-1252, or save the file as UTF-8",
                        SECOND);
        assertThatThrownBy(() -> Read.of("id,ts,\u00B0C\n".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageStartingWith("f:1: the header is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "Report, July//at;kW/;W/2026-07-01 08:00;1,5/2026-07-01 09:00;2 # {'at':'2026-07-01 09:00','kW':2}",
                "2026-07-01 08:00,1.5/2026-07-01 09:00,2 # {'column1':'2026-07-01 09:00','column2':2}",
                "10 1,5 3,1/20 2,5 4,5 # {'column1':20,'column2':2.5,'column3':4.5}",
                "name,site/a b,c d/e f,g h # {'name':'e f','site':'g h'}"
            })
    void findsAHeaderByItsLooks(String lines, String last) {
        assertThat(Read.of(lines.replace('/', '\n'), Columns.UNKNOWN).entries())
                .last()
                .isEqualTo(last);
    }
}
