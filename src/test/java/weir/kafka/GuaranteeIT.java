package weir.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Configs;
import weir.testing.Rig;
import weir.value.UserError;

/** No setting can take exactly-once away. */
class GuaranteeIT {

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void atLeastOnceIsRefusedInTheFileAndInAVariable() {
        assertThatThrownBy(() -> rig.start("kafka:\n  processing.guarantee: at_least_once\n" + Configs.SUMS))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll(".yaml:2", "processing.guarantee", "must be exactly_once_v2");
        rig.variable("KAFKA_PROCESSING_GUARANTEE", "at_least_once");
        assertThatThrownBy(() -> rig.start(Configs.SUMS))
                .hasMessageContaining("the variable KAFKA_PROCESSING_GUARANTEE must be exactly_once_v2");
    }

    @Test
    void noConsumerCanBeMadeToReadAbortedMessages() {
        String reading = "{\"id\":\"A\",\"ts\":\"2026-07-01T00:00:0%1$dZ\",\"v\":%1$d}";
        rig.topic("in", 1).transact(0, reading.formatted(1), false).send(reading.formatted(2));
        rig.variable("KAFKA_PROCESSING_GUARANTEE", "exactly_once_v2")
                .variable("KAFKA_MAIN_CONSUMER_ISOLATION_LEVEL", "read_uncommitted")
                .start(Configs.SUMS);
        rig.view("out").awaitRows("total", "2");
    }
}
