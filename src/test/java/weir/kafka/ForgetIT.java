package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.Topic;
import weir.testing.TopicView;

class ForgetIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aKeyThatReturnsAddsToItsRowOrIsTooLate() {
        Topic in = rig.topic("in", 1).send("{\"id\":\"A\",\"ts\":1,\"v\":50}");
        TopicView kept = rig.view("kept");
        TopicView brief = rig.view("brief");
        LocalService service = rig.start("""
                pipelines:
                  - name: kept
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1h}
                    forget: 1s
                    aggregates: {total: sum(v)}
                    output: {topic: @kept}
                  - name: brief
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1h, corrections: 1s}
                    forget: 6s
                    aggregates: {total: sum(v)}
                    output: {topic: @brief}
                """);
        kept.awaitRows("total", "50");
        brief.awaitRows("total", "50");
        Rig.eventually(() -> assertThat(service.metric("weir_active_series", "pipeline=\"brief\""))
                .isZero());

        in.send("{\"id\":\"A\",\"ts\":2,\"v\":10}");

        kept.awaitRows("revision total", "1 60");
        assertThat(rig.deadLetters().awaitMessages(1))
                .extracting(letter -> letter.header("pipeline") + " " + letter.header("reason"))
                .containsExactly("brief too_late");
        assertThat(Rows.table(brief.lastRows(), "revision total")).containsExactly("0 50");
    }
}
