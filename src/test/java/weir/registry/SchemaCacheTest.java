package weir.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.AVRO_READING;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import weir.format.SchemaId;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection;
import weir.testing.LocalRegistry;

class SchemaCacheTest {
    private static final long SECOND = 1_000_000_000;

    private final LocalRegistry registry = new LocalRegistry();
    private long now;
    private final SchemaCache cache = new SchemaCache(
            new RegistryClient(new RegistrySettings(
                    List.of(URI.create(registry.url())), null, null, null, null, null, Duration.ofSeconds(20))),
            () -> now);

    @AfterEach
    void stop() {
        registry.close();
    }

    private boolean knows(int id) {
        try {
            return cache.get(SchemaId.of(id), "in") != null;
        } catch (Rejected e) {
            assertThat(e.rejection().reason()).isEqualTo(Rejection.Reason.MALFORMED);
            return false;
        }
    }

    @Test
    void aSchemaIsFetchedOnceAndOutlastsAnOutage() {
        int id = registry.register("in-value", "AVRO", AVRO_READING);
        assertThat(knows(id)).isTrue();
        registry.intercept(call -> LocalRegistry.reply(call, 503, "{}"));
        assertThat(knows(id)).isTrue();
        for (int other = 2; other < 50; other++) {
            int asked = other;
            assertThatThrownBy(() -> knows(asked))
                    .isInstanceOf(MessageDecoder.TryLater.class)
                    .hasMessageContaining(registry.url());
        }
        assertThat(registry.requests()).hasSize(2);
    }

    @Test
    void anUnknownIdIsAskedForOnceASecondUntilItIsGivenOut() {
        assertThat(IntStream.range(0, 1000)).noneMatch(time -> knows(1));
        assertThat(registry.requests()).hasSize(1);
        registry.register("any", "AVRO", AVRO_READING);
        now += SECOND;
        assertThat(knows(1)).isTrue();
    }

    @Test
    void aSchemaThatCannotBeUsedSaysWhy() {
        int id = registry.register("in-value", "AVRO", "{\"type\":\"record\"}");
        assertThatThrownBy(() -> cache.get(SchemaId.of(id), "in"))
                .isInstanceOf(Rejected.class)
                .hasMessageStartingWith("its schema 1 cannot be used: it is no Avro schema");
    }

    @Test
    void aFloodOfUnknownIdsCostsFewRequestsAndHidesNoRealOne() {
        assertThat(new Random(1).ints(50_000).filter(id -> id > 1_000_000 || id < 0))
                .noneMatch(this::knows);
        assertThat(registry.requests().size()).isBetween(100, 310);

        now += SECOND / 10;
        assertThat(IntStream.range(2_000_000, 2_000_100)).noneMatch(this::knows);
        assertThat(knows(registry.register("by-record-name", "AVRO", AVRO_READING)))
                .as("near a known id")
                .isTrue();

        int far = registry.nextId(5000).register("by-record-name", "AVRO", "\"int\"");
        assertThat(List.of(knows(far), knows(far))).as("one that comes again").containsExactly(false, true);

        now += SECOND / 5;
        assertThat(knows(3_000_000)).isFalse();
        assertThat(knows(registry.nextId(9000).register("in-value", "AVRO", AVRO_READING)))
                .as("of the topic's subject")
                .isTrue();
        assertThat(registry.requests().size()).isLessThan(330);
    }
}
