package weir.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import weir.sensor.SensorSettings.Sources;
import weir.value.UserError;
import weir.value.Value;

class CatalogFilesTest {
    private static final String FIRST =
            "{'sensor_id':1,'device_id':'007','input_label':'fuel','sensor_label':'1.50','divider':2.5,"
                    + "'calibration_data':[{'in':0,'out':0},{'in':10,'out':50}],'parameters':{'max':100}}";
    private static final String SECOND = "{'Sensor ID':'02','deviceId':'*','input_label':'fuel','accuracy':5}";

    @TempDir
    Path folder;

    private Path file(String name, String text) {
        return Site.write(folder.resolve(name), text);
    }

    private List<String> problems(String name, String text) {
        Throwable thrown = catchThrowable(() -> Site.of(file(name, text)));
        assertThat(thrown).isInstanceOf(UserError.class);
        return thrown.getMessage().replace(folder + "/", "").lines().toList();
    }

    static Stream<Arguments> oneCatalog() {
        return Stream.of(
                Arguments.of("c.csv", """
                        sensor_id,device_id,input_label,sensor_label,divider,calibration_data,parameters
                        1,007,fuel,1.50,2.5,"[{""in"":0,""out"":0},{""in"":10,""out"":50}]","{""max"":100}"
                        02,*,fuel,NULL,\\N,null,{}
                        """),
                Arguments.of("c.txt", """
                        \uFEFFSensors of the fleet

                        Sensor ID; DEVICE_ID ;Input_Label;sensor_label;Divider;calibration_data;max;is_deleted
                        1;007;fuel;1.50;2,5;"[{""in"":0,""out"":0},{""in"":10,""out"":50}]";100;f
                        ;;;;;;;
                        02;*;fuel;;;;;
                        02;*;fuel;;;;;
                        3;7;fuel;gone;;;;t
                        """),
                Arguments.of("c.jsonl", (FIRST + "\n" + SECOND).replace('\'', '"')),
                Arguments.of("c.json", ("[" + FIRST + "," + SECOND + "]").replace('\'', '"')),
                Arguments.of("c.json", ("[\n" + FIRST + ",\n" + SECOND + "\n]").replace('\'', '"')),
                Arguments.of("c.json", ("{'ok':true,'list':[" + FIRST + "," + SECOND + "]}").replace('\'', '"')),
                Arguments.of("c.yaml", "- " + FIRST + "\n- " + SECOND),
                Arguments.of("c.YML", """
                        x-tank: &tank [{in: 0, out: 0}, {in: 10, out: 50}]
                        x-fuel: &fuel {input_label: fuel, divider: ~}
                        sensors:
                          - sensor_id: 1
                            device_id: 007
                            divider: 2.5
                            <<: *fuel
                            sensor_label: 1.50
                            calibration_data: *tank
                            parameters: '{"max": 100}'
                          - {<<: *fuel, sensor_id: 02, device_id: "*"}
                        """));
    }

    @ParameterizedTest
    @MethodSource("oneCatalog")
    void everyFormatGivesTheSameCatalog(String name, String text) {
        Site site = Site.of(file(name, text));
        String columns = "sensor_id sensor_label value calibrated_volume";
        assertThat(site.read("007", "fuel", "10", columns)).isEqualTo("1 1.50 4 20");
        assertThat(site.read("007", "fuel", "101", columns)).isEqualTo("filtered");
        assertThat(site.read("7", "fuel", "10", columns)).isEqualTo("02 null 10 10");
        assertThat(site.read("7", "other", "10", columns)).isEqualTo("null null 10 10");
    }

    @Test
    void tellsEveryProblemWithItsLine() {
        assertThat(problems("c.csv", """
                        sensor_id,device_id,input_label,divider,calibration_data,parameters
                        1,,a,,,
                        2,1,b,ten,,
                        3,1,c,,"[{""in"":1,""out"":2},{""in"":1,""out"":3}]",
                        4,1,d,,"[{""in"":1}]",
                        5,1,e,,,"{""calc_method"":""bit_index"",""bit_index"":64}"
                        6,1,f,,,"{""min"":2,""max"":1}"
                        7,1,g,,,{max}
                        8,1,h,1,,
                        8,1,h,2,,
                        ,1,h,,,
                        9,1,i,,,"{""calc_metod"":""identity""}"
                        10,1,j,,,"{""value_titles"":{""1"":""On"",""1.0"":""Off""}}"
                        """))
                .zipSatisfy(
                        List.of(
                                "c.csv:2: the row has no device_id",
                                "c.csv:3: divider must be a number, and is \"ten\"",
                                "c.csv:4: calibration_data gives the value 1 two volumes, 2 and 3",
                                "c.csv:5: calibration_data must be a list of points",
                                "c.csv:6: calc_method bit_index needs a bit_index from 0 to 63, and it is 64",
                                "c.csv:7: min is 2 and max is 1",
                                "c.csv:8: parameters is \"{max}\", which is not JSON",
                                "c.csv:10: input \"h\" of device \"1\" has an earlier, different row",
                                "c.csv:11: input \"h\" of device \"1\" has several rows, so each needs a sensor_id",
                                "c.csv:12: there is no parameter \"calc_metod\"; did you mean \"calc_method\"?",
                                "c.csv:13: value_titles gives the value 1.0 two titles"),
                        (problem, start) -> assertThat(problem).startsWith(start));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "c.csv  | device_id,input_label,divisor/1,a,2/1,b,2/ | c.csv:2: there is no column \"divisor\"; did you mean",
                "c.csv  | device_id,label/1,a/                       | no line is a header with the column \"input_label\"",
                "c.csv  | device_id,input_label,divider/1,a          | c.csv:2: the row has 2 cells for 3 columns",
                "c.csv  | ``                                         | c.csv: the file is empty",
                "c.json | [/{\"device_id\":1,\"input_label\":2},/    | before the array that starts on line 1 is closed",
                "c.yaml | # nothing                                  | c.yaml: the file is empty",
                "c.yaml | - device_id: */  input_label: a            | c.yaml:1: YAML takes * for an alias",
                "c.yaml | - {device_id: 1, input_label: a}/- 5       | c.yaml:2: a row must be an object",
                "c.yaml | - device_id: 1/  device_id: 2              | c.yaml:2: the name \"device_id\" is repeated"
            })
    void namesWhatSpoilsAFile(String name, String text, String expected) {
        assertThat(problems(name, text.replace('/', '\n')))
                .singleElement()
                .asString()
                .contains(expected);
    }

    @Test
    void stopsAtItsLimits() {
        assertThat(problems("c.csv", "device_id,input_label\n" + "1,\n".repeat(500)))
                .hasSize(51)
                .endsWith("c.csv: stopped after 50 problems");
        StringBuilder aliases = new StringBuilder("x-0: &a0 [1, 1]\n");
        for (int at = 1; at < 60; at++) {
            aliases.append("x-%1$s: &a%1$s [*a%2$s, *a%2$s]\n".formatted(at, at - 1));
        }
        assertThat(problems("c.yaml", aliases.toString()))
                .singleElement()
                .asString()
                .contains("at most");
        assertThat(problems("c.yaml", "- " + "[".repeat(5000)))
                .singleElement()
                .asString()
                .contains("levels deep");
    }

    @Test
    void equalRowsShareTheirParts() {
        Catalog catalog = Site.of(file("c.yaml", """
                        - {device_id: 1, input_label: a, sensor_label: Tank, calibration_data: [{in: 0, out: 1}, {in: 2, out: 3}]}
                        - {device_id: 2, input_label: a, sensor_label: Tank, calibration_data: [{in: 2, out: 3}, {in: 0, out: 1}]}
                        """)).catalog().sensors();
        Sensor one = catalog.rowsOf(new Input("1", "a")).get(0);
        Sensor other = catalog.rowsOf(new Input("2", "a")).get(0);
        assertThat(one.calibration()).isNotNull().isSameAs(other.calibration());
        assertThat(one.model()).isSameAs(other.model());
        assertThat(one.label()).isEqualTo(new Value.Text("Tank")).isSameAs(other.label());
    }

    @Test
    void labelsFromObjectsAndDescriptions() {
        Site site = Site.of(new Sources(
                file("c.csv", "device_id,input_label,sensor_units,units_type,group_type\n*,a,,1.0,0\n*,b,kg,1,\n"),
                null,
                file(
                        "o.csv",
                        "device_id,object_label,is_deleted\n1,Old,f\n1,New,0\n1,Gone,TRUE\n2,Gone,1\n,Spare,\n01,Other,\n"),
                file("d.yaml", """
                        - {type: sensor_description_units_type, key: 1, description: litre}
                        - {type: sensor_description_group_type, key: 0, description: sum}
                        - {type: vehicle_type, key: 1, description: truck}
                        """)));
        String columns = "object_label units_type sensor_description_group_type sensor_units_final";
        assertThat(site.read("1", "a", "1", columns)).isEqualTo("New 1 sum litre");
        assertThat(site.read("2", "b", "1", columns)).isEqualTo("null 1 null kg");
        assertThat(site.read("01", "c", "1", columns)).isEqualTo("Other null null null");
    }

    @Test
    void anIdThatGainedAPointIsTheSameId() {
        Site site = Site.of(new Sources(
                file("c.csv", "sensor_id,device_id,input_label\n11.0,7.0,a\n"),
                null,
                file("o.csv", "device_id,object_label\n7.0,Truck\n"),
                null));
        assertThat(site.read("7", "a", "1", "sensor_id object_label")).isEqualTo("11 Truck");
        assertThat(site.read("7.0", "a", "1", "sensor_id object_label")).isEqualTo("11 Truck");
        assertThat(site.read("07.0", "a", "1", "sensor_id object_label")).isEqualTo("null null");
    }

    @Test
    void tellsTheProblemsOfAllFilesAtOnce() {
        Sources sources = new Sources(
                folder.resolve("none.csv"),
                null,
                file("o.csv", "device_id,object_label,is_deleted\n1,A,maybe\n"),
                file("d.csv", "type,key,description\nunits_type,1,litre\n"));
        assertThatThrownBy(() -> Site.of(sources))
                .hasMessageContainingAll(
                        "none.csv: there is no such file",
                        "o.csv:2: is_deleted must be true or false",
                        "d.csv: no row has the type sensor_description_units_type");
    }
}
