package weir.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.AVRO_READING;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import weir.format.SchemaId;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection;
import weir.testing.LocalRegistry;
import weir.value.Fields;

class SchemaCacheTest {
    private static final long SECOND = 1_000_000_000;

    private final LocalRegistry registry = new LocalRegistry();
    private long now;
    private long offset;

    /** The messages below this offset are in the topic already. Each later one is written just before it is read. */
    private long backlogEnd;

    private final SchemaCache cache = new SchemaCache(
            new RegistryClient(new RegistrySettings(
                    List.of(URI.create(registry.url())), null, null, null, null, null, Duration.ofSeconds(20))),
            new Ticker() {
                @Override
                long nanos() {
                    return now;
                }

                @Override
                void sleepUntil(long nanos) {
                    now = Math.max(now, nanos);
                }
            },
            this::writtenSoFar);

    private Predicate<Message> writtenSoFar(String topic) {
        long end = Math.max(backlogEnd, offset + 1);
        return message -> message.offset() < end;
    }

    private Message nextMessage() {
        return new Message("in", 0, ++offset, 0, 0, null, Fields.EMPTY, null, null);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    private boolean knows(int id) {
        try {
            return cache.get(SchemaId.of(id), nextMessage()) != null;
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
        assertThat(IntStream.range(0, 1000)).noneMatch(time -> knows(700));
        assertThat(registry.requests()).hasSize(1);
        registry.nextId(700).register("any", "AVRO", AVRO_READING);
        now += SECOND;
        assertThat(knows(700)).isTrue();
    }

    @Test
    void theNextIdCountsAsSoonAsItIsGivenOut() {
        assertThat(knows(1)).isFalse();
        assertThat(knows(registry.register("in-value", "AVRO", AVRO_READING))).isTrue();
    }

    @Test
    void aSchemaThatCannotBeUsedSaysWhy() {
        int id = registry.register("in-value", "AVRO", "{\"type\":\"record\"}");
        assertThatThrownBy(() -> cache.get(SchemaId.of(id), nextMessage()))
                .isInstanceOf(Rejected.class)
                .hasMessageStartingWith("its schema 1 cannot be used: it is no Avro schema");
        assertThat(IntStream.range(0, 1000)).noneMatch(time -> knows(id));
        assertThat(registry.requests()).hasSizeLessThan(10);
    }

    @Test
    void randomIdsCostFewRequestsAndHideNoIdOfAnySubject() {
        backlogEnd = 100_000;
        assertThat(new Random(1).ints(50_000)).noneMatch(this::knows);
        assertThat(knows(registry.register("by-record-name", "AVRO", AVRO_READING)))
                .as("near a known id")
                .isTrue();
        assertThat(knows(registry.nextId(5000).register("by-record-name", "AVRO", "\"int\"")))
                .as("a low number")
                .isTrue();

        int far = registry.nextId(5_000_000).register("by-record-name", "AVRO", "\"long\"");
        assertThat(List.of(knows(far), knows(far))).as("one that comes again").containsExactly(false, true);
        assertThat(registry.requests().size()).isBetween(100, 150);
        assertThat(now).as("the time spent waiting").isZero();
    }

    @Test
    void noFloodHidesAnIdThatTheTopicGetsMeanwhile() {
        for (int round = 1; round <= 5; round++) {
            backlogEnd = offset + 20_000;
            int first = 10_000 * round;
            assertThat(IntStream.range(0, 20_000)).noneMatch(at -> knows(first + at % 10_000));
            String subject = round % 2 == 0 ? "in-key" : "in-value";
            String schema = AVRO_READING.replace("\"v\"", "\"v" + round + "\"");
            assertThat(knows(registry.nextId(first + 9000).register(subject, "AVRO", schema)))
                    .isTrue();
        }
        assertThat(registry.requests()).hasSizeLessThan(400);
        assertThat(now).as("the time spent waiting").isLessThanOrEqualTo(2 * SECOND);
    }

    @Test
    void garbageThatKeepsComingIsListedFiveTimesASecond() {
        assertThat(IntStream.range(0, 200)).noneMatch(at -> knows(2_000_000 + at));
        assertThat(registry.requests().stream()
                        .filter("/subjects/in-value/versions"::equals)
                        .count())
                .isBetween(1L, 1 + 5 * now / SECOND);
    }
}
