package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.codec.Decoder;
import weir.config.ServiceSettings;
import weir.format.decode.Decoders;
import weir.kafka.Failures;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.kafka.input.Positions;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Routed;
import weir.kafka.store.StreamsStore;
import weir.kafka.store.TaskKeys;
import weir.kafka.workarounds.CommitHook;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.plan.ReferenceTables;
import weir.store.Store;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.time.Times;

/** One task on its own, and what it finds in its store after a restart. */
class TaskTest {
    private static final String SETTINGS = """
            input: {key: id, time: ts}
            window: {size: 1m, grace: 0s}
            aggregates: {total: sum(v)}
            """;
    private static final ServiceSettings CONFIG = Configs.parse(SETTINGS);

    private final MockProcessorContext<Destination, byte[]> context = new MockProcessorContext<>();
    private KeyValueStore<Bytes, byte[]> state;

    @BeforeEach
    void addStores() {
        context.setCurrentSystemTimeMs((Harness.START + Times.DAY) / Times.MILLISECOND);
        HeapCluster.addStore(context, CommitHook.NAME);
        state = HeapCluster.addStore(context, TopicNames.STATE_STORE);
    }

    private Task start(int partitions) {
        return new Task(
                context, Driven.parts(CONFIG, CONFIG.pipelines().get(0), partitions, positions -> -Times.NEVER));
    }

    private void read(Task task, long offset, String message) {
        context.setRecordMetadata("in", 0, offset);
        task.process(new Record<>(null, utf8(message), 0));
    }

    private List<byte[]> sent(String topic) {
        return context.forwarded().stream()
                .filter(one -> one.record().key().topic().equals(topic))
                .map(one -> (byte[]) one.record().value())
                .toList();
    }

    @Test
    void countsAMessageOnceWhenItsOffsetsAreResetAndItIsReadAgain() {
        List<String> messages =
                List.of(reading("A", 1, 1), "not JSON", reading("A", 2, 10), reading("A", 3, 100), reading("A", 60, 0));
        Task first = start(1);
        IntStream.range(0, 3).forEach(offset -> read(first, offset, messages.get(offset)));
        first.save();

        Task second = start(1);
        IntStream.range(0, 5).forEach(offset -> read(second, offset, messages.get(offset)));

        assertThat(sent("out"))
                .singleElement()
                .satisfies(row -> assertThat(row).asString().endsWith("\"total\":111}"));
        assertThat(sent("dead")).hasSize(1);
    }

    @Test
    void sendsAfterARestartWhatWasWaitingToBeRoutedAtTheLastCommit() {
        String routed = new TopicNames("test", "test").routed();
        Task first = start(2);
        IntStream.range(0, 20).forEach(device -> read(first, device, reading(device, 1, 1)));
        first.save();
        assertThat(sent(routed)).noneMatch(TaskTest::isBatch);

        Task second = start(2);
        second.tick(0);
        second.save();
        start(2).tick(0);

        assertThat(sent(routed)).filteredOn(TaskTest::isBatch).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"0, true, 1000", "2, true, 250", "2, false, 1000", "20, true, 1000"})
    void firesFewerTimersAtOnceWhileLiveInputWaits(int secondsBehind, boolean waits, int rows) {
        long start = context.currentSystemTimeMs() * Times.MILLISECOND;
        long readBefore = start + Times.MINUTE;
        UnbrokenInput input = new UnbrokenInput() {
            @Override
            public long readBefore(Positions positions) {
                return readBefore;
            }

            @Override
            public boolean hasBuffered(Positions positions) {
                return waits;
            }
        };
        Task task = new Task(context, Driven.parts(CONFIG, CONFIG.pipelines().get(0), 1, input));
        IntStream.range(0, 1000).forEach(device -> read(task, device, reading(device, 1, 1)));
        task.tick(readBefore / Times.MILLISECOND + 1000L * secondsBehind);
        assertThat(sent("out")).hasSize(rows);
    }

    private static boolean isBatch(byte[] routed) {
        return Routed.read(Decoder.versioned(routed)) == Routed.READINGS;
    }

    @Test
    void givesItselfSomethingToReadAndStoresNoPositionsUntilItHas() {
        Task task = start(2);

        task.tick(0);
        task.save();

        assertThat(context.forwarded())
                .extracting(one -> one.record().key())
                .filteredOn(to -> to.topic().equals(new TopicNames("test", "test").routed()))
                .extracting(Destination::hash)
                .containsExactly(0);
        assertThat(state.get(Bytes.wrap(TaskKeys.POSITIONS))).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAMessageAgainThatItsDecoderCouldNotReadYet(boolean committedAfterFailure) {
        List<String> messages =
                List.of(reading("A", 1, 1), reading("A", 2, 10), reading("A", 3, 100), reading("A", 60, 0));
        AtomicBoolean reachable = new AtomicBoolean();
        MessageDecoder decoder = (message, bytes, selection) -> {
            if (!reachable.get() && Arrays.equals(bytes, utf8(messages.get(2)))) {
                throw new MessageDecoder.TryLater("the registry does not answer");
            }
            return Decoders.of(null, null, null).decode(message, bytes, selection);
        };
        Task first = startWith(decoder);
        read(first, 0, messages.get(0));
        first.save();
        read(first, 1, messages.get(1));

        assertThatThrownBy(() -> read(first, 2, messages.get(2)))
                .isInstanceOf(Waiting.class)
                .hasMessage("the registry does not answer")
                .matches(failure -> !Failures.isBug(failure));
        if (committedAfterFailure) {
            first.save();
        }
        reachable.set(true);
        Task second = startWith(decoder);
        IntStream.range(0, 4).forEach(offset -> read(second, offset, messages.get(offset)));

        assertThat(sent("out"))
                .singleElement()
                .satisfies(row -> assertThat(row).asString().endsWith("\"total\":111}"));
        assertThat(sent("dead")).isEmpty();
    }

    @Test
    void writesADeadLetterWithTheReasonThatItsDecoderGives() {
        Task task = startWith((message, bytes, selection) -> {
            throw new Rejected(Rejection.Reason.MALFORMED, "no schema has the id 7");
        });
        read(task, 0, reading("A", 1, 1));

        assertThat(sent("dead")).hasSize(1);
        assertThat(context.forwarded()
                        .get(context.forwarded().size() - 1)
                        .record()
                        .headers()
                        .lastHeader("weir.detail")
                        .value())
                .asString()
                .isEqualTo("no schema has the id 7");
    }

    private Task startWith(MessageDecoder decoder) {
        // Plain JSON that is only summed up would not go through the decoder.
        ServiceSettings config = Configs.parse(SETTINGS.replace("ts}", "ts, invalid_when: v < 0}"));
        PipelineTopology.Parts usual = Driven.parts(config, config.pipelines().get(0), 1, positions -> -Times.NEVER);
        Pipeline pipeline = new Pipeline(
                usual.pipeline().settings(), config.pipelines(), Driven.MESSAGE_BYTES, ReferenceTables.NONE, decoder);
        return new Task(
                context,
                new PipelineTopology.Parts(
                        pipeline,
                        usual.encoder(),
                        usual.layout(),
                        usual.metrics(),
                        usual.heap(),
                        usual.activity(),
                        usual.progress()));
    }

    @Test
    void keepsALargeValueInPartsAndLeavesNoneBehind() {
        byte[] key = {'S', 1};
        Random random = new Random(1);
        for (int size :
                List.of(3 * StreamsStore.PART_BYTES + 1, 2 * StreamsStore.PART_BYTES, 5, StreamsStore.PART_BYTES + 1)) {
            byte[] value = new byte[size];
            random.nextBytes(value);
            new StreamsStore(state).put(key, value);

            StreamsStore restarted = new StreamsStore(state);
            assertThat(restarted.get(key)).isEqualTo(value);
            assertThat(restarted.first(new byte[] {'S'}, new byte[] {'T'}, 10))
                    .singleElement()
                    .extracting(Store.KeyValue::value)
                    .isEqualTo(value);
        }
        new StreamsStore(state).delete(key);
        assertThat(state.approximateNumEntries()).isZero();
    }
}
