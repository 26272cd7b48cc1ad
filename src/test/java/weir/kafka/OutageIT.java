package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.Topic;
import weir.testing.TopicView;

class OutageIT {
    private static final Instant START =
            Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(6));

    @RegisterExtension
    final Rig rig = new Rig();

    /** Each uses 2 an hour. */
    private static String readings(String id, int fromHour, int toHour) {
        return IntStream.rangeClosed(fromHour, toHour)
                .mapToObj(hour -> "{\"id\":\"%s\",\"ts\":\"%s\",\"v\":%s}\n"
                        .formatted(id, START.plus(Duration.ofHours(hour)), 1000.5 + 2 * hour))
                .collect(Collectors.joining());
    }

    @Test
    void aMeterThatReturnsAfterThreeDaysRevisesTheOutageAndItsRollUp() {
        Topic in = rig.topic("in", 3).send(readings("steady", 0, 120) + readings("away", 0, 24));
        TopicView hours = rig.view("hours");
        TopicView days = rig.view("days");
        rig.start("""
                pipelines:
                  - name: hours
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1h}
                    aggregates: {kwh: increase(v)}
                    output: {topic: @hours}
                  - name: days
                    input: {pipeline: hours, key: []}
                    window: {size: 1d}
                    aggregates: {kwh: sum(kwh)}
                    output: {topic: @days}
                """);
        String columns = "kwh covered estimated";
        days.awaitRows(
                columns,
                "96.0 86400 false",
                "48.0 3600 true",
                "48.0 0 false",
                "48.0 0 false",
                "48.0 0 false",
                "0.0 0 true");

        in.send("away", readings("away", 96, 120));

        days.awaitRows(
                columns,
                "96.0 86400 false",
                "96.0 86400 true",
                "96.0 86400 true",
                "96.0 86400 true",
                "96.0 86400 false",
                "0.0 3600 true");
        assertThat(Rows.table(hours.lastRows(), "id kwh estimated"))
                .filteredOn("away 2.0 true"::equals)
                .hasSize(72);
        assertThat(rig.deadLetters().messages()).isEmpty();

        in.send("away", readings("away", 25, 95));

        days.awaitRows(
                columns,
                "96.0 86400 false",
                "96.0 86400 false",
                "96.0 86400 false",
                "96.0 86400 false",
                "96.0 86400 false",
                "0.0 3600 true");
    }
}
