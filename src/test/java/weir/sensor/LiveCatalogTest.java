package weir.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.utf8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.message.Parsed;
import weir.reference.LiveTable;
import weir.reference.LiveTable.Update;

class LiveCatalogTest {
    private static final String HEADER = "sensor_id,device_id,input_label,divider\n";

    @TempDir
    Path folder;

    private static String row(int id, String device, int divider) {
        return "{\"sensor_id\":%s,\"device_id\":\"%s\",\"input_label\":\"t\",\"divider\":%s}"
                .formatted(id, device, divider);
    }

    private static Update apply(Site site, String key, String value) {
        return site.table().apply(utf8(key), value == null ? null : utf8(value));
    }

    private static String read(Site site, String device) {
        return site.read(device, "t", "100", "sensor_id value");
    }

    private static List<String> reload(Site site, int times) {
        List<String> news = new ArrayList<>();
        for (int at = 0; at < times; at++) {
            Update update = site.table().reload();
            news.addAll(update.changed() ? List.of("changed") : update.problems());
        }
        return news;
    }

    @Test
    void followsARenameAndASwappedLinkWhateverTheirTimes() throws IOException {
        FileTime time = FileTime.fromMillis(0);
        Path first = Site.write(Files.createDirectory(folder.resolve("v1")).resolve("c.csv"), HEADER + "1,A,t,10\n");
        Path second = Site.write(Files.createDirectory(folder.resolve("v2")).resolve("c.csv"), HEADER + "1,A,t,20\n");
        Path third = Site.write(folder.resolve("new"), HEADER + "1,A,t,50\n");
        for (Path file : List.of(first, second, third)) {
            Files.setLastModifiedTime(file, time);
        }
        Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("v1"));
        Site site = Site.of(Files.createSymbolicLink(folder.resolve("c.csv"), Path.of("..data/c.csv")));
        assertThat(reload(site, 3)).isEmpty();
        Files.move(
                Files.createSymbolicLink(folder.resolve("next"), Path.of("v2")), data, StandardCopyOption.ATOMIC_MOVE);
        assertThat(reload(site, 2)).containsExactly("changed");
        assertThat(read(site, "A")).isEqualTo("1 5");
        Files.move(third, second, StandardCopyOption.ATOMIC_MOVE);
        assertThat(reload(site, 20)).containsExactly("changed");
        assertThat(read(site, "A")).isEqualTo("1 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", HEADER, HEADER + "1,A,t,ten\n", HEADER + "1,A", "deleted"})
    void reportsABrokenFileOnceAndKeepsTheLastGoodOne(String text) throws IOException {
        Path file = Site.write(folder.resolve("c.csv"), HEADER + "1,A,t,10\n");
        Site site = Site.of(file);
        Site.write(file, text);
        if (text.equals("deleted")) {
            Files.delete(file);
        }
        assertThat(reload(site, 20)).singleElement().asString().startsWith(file.toString());
        assertThat(read(site, "A")).isEqualTo("1 10");
        Site.write(file, HEADER + "1,A,t,4\n");
        assertThat(reload(site, 2)).containsExactly("changed");
        assertThat(read(site, "A")).isEqualTo("1 25");
    }

    @Test
    void installsNoPartOfAFileThatIsSlowlyWritten() {
        Path file = Site.write(folder.resolve("c.csv"), HEADER + "1,A,t,10\n2,B,t,10\n");
        Site site = Site.of(file);
        String text = HEADER + "1,A,t,20\n2,B,t,50\n";
        for (int length = 0; length < text.length(); length++) {
            Site.write(file, text.substring(0, length));
            assertThat(reload(site, LiveTable.POLLS_OF_SHORTER_FILE - 1)).doesNotContain("changed");
        }
        Site.write(file, text);
        assertThat(reload(site, 2)).containsExactly("changed");
        assertThat(read(site, "B")).isEqualTo("2 2");
        Site.write(file, HEADER + "1,A,t,20");
        assertThat(reload(site, LiveTable.POLLS_OF_SHORTER_FILE)).containsExactly("changed");
        assertThat(read(site, "B")).isEqualTo("null 100");
    }

    @Test
    void aRowOfATopicReplacesOrMovesItsSensor() {
        Site site = Site.ofTopic();
        apply(site, "10", row(10, "A", 10));
        apply(site, "9", row(9, "A", 2));
        apply(site, "1", row(1, "*", 50));
        assertThat(read(site, "A")).isEqualTo("9 50; 10 10");
        assertThat(apply(site, "9", row(9, "A", 2)).changed()).isFalse();
        assertThat(apply(site, "9", row(9, "B", 4)).changed()).isTrue();
        apply(site, "10", row(10, "B", 5));
        assertThat(read(site, "A")).isEqualTo("1 2");
        assertThat(read(site, "B")).isEqualTo("9 25; 10 20");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7",
                "\"7\"",
                "{\"sensor_id\":7}",
                "{\"sensor_id\":\"7\"}",
                "{\"schema\":{},\"payload\":{\"sensor_id\":7}}"
            })
    void aTombstoneDeletesByAnyFormOfTheId(String key) {
        Site site = Site.ofTopic();
        apply(site, "7", row(7, "A", 10));
        assertThat(apply(site, "007", null).changed()).isFalse();
        assertThat(apply(site, key, null).changed()).isTrue();
        assertThat(read(site, "A")).isEqualTo("null 100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sensor-7", "{\"id\":7}", "\0\0\0\7"})
    void aTombstoneDeletesTheRowThatItsKeyBrought(String key) {
        Site site = Site.ofTopic();
        apply(site, key, row(7, "A", 10));
        assertThat(apply(site, key, null).changed()).isTrue();
        assertThat(read(site, "A")).isEqualTo("null 100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "[]", "{\"sensor_id\":7}", "{\"device_id\":1,\"input_label\":1,\"divider\":[]}"})
    void aBrokenRowLeavesTheLastGoodOne(String value) {
        Site site = Site.ofTopic();
        apply(site, "7", row(7, "A", 10));
        assertThat(apply(site, "7", value).problems())
                .singleElement()
                .asString()
                .startsWith("key 7: ");
        assertThat(read(site, "A")).isEqualTo("7 10");
    }

    @Test
    void aValueOfADeletedSensorIsNoVolume() {
        Site site = Site.ofTopic();
        apply(site, "1", row(1, "*", 10));
        Parsed decoded = site.decode("A", "t", "100", 1);
        apply(site, "2", row(2, "A", 50));
        assertThat(site.rows(decoded, "sensor_id input_label calibrated_volume"))
                .isEqualTo("1 t 10");
        apply(site, "1", null);
        assertThat(site.rows(decoded, "sensor_id value calibrated_volume")).isEqualTo("1 10 null");
    }

    @Test
    void readersNeverMissASensorThatIsBeingReplaced() {
        Site site = Site.ofTopic();
        apply(site, "1", row(1, "A", 10));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int at = 0; at < 5000; at++) {
                apply(site, "1", row(1, "A", at % 2 == 0 ? 20 : 10));
            }
        });
        do {
            assertThat(read(site, "A")).isIn("1 10", "1 5");
        } while (!writer.isDone());
        writer.join();
    }
}
