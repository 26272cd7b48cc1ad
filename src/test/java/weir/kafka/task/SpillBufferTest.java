package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.message.Message;
import weir.message.Reading;
import weir.message.ReadingBatch;
import weir.message.Span;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Seeds;
import weir.testing.Values;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/** Readings that wait for their engine give the rows that they would have given at once. */
class SpillBufferTest {
    private static final int ALL = Integer.MAX_VALUE;
    private static final byte[] FINGERPRINT = {1, 2, 3, 4};
    private static final ServiceSettings SUMS = Configs.parse("""
            input: {key: id, time: ts}
            window: {size: 1m, grace: 0s, corrections: 10s}
            aggregates: {total: sum(v)}
            """);

    private ServiceSettings config = SUMS;
    private HeapCluster cluster = fresh();

    private HeapCluster fresh() {
        return new HeapCluster(config, Harness.START + 200 * Times.DAY, Map.of(), Map.of());
    }

    private void send(String message) {
        cluster.append("in/0", null, utf8(message));
    }

    private void readBehind() {
        cluster.read("in/0", ALL);
        cluster.tickBehind(Times.MILLISECOND);
        cluster.read(".*", ALL);
    }

    private void restart() {
        cluster.commit();
        cluster = new HeapCluster(config, cluster.now(), cluster.purgedTopics(), cluster.stored());
    }

    private void workOff() {
        do {
            cluster.pass(4 * Times.SECOND);
        } while (cluster.waiting() > 0);
    }

    private void sendRound(int devices, int second) {
        IntStream.range(0, devices).forEach(device -> send(reading("d" + device, second, device)));
        readBehind();
        cluster.commit();
    }

    @Test
    void aBacklogOfManySeriesWaitsAndThenCountsOnce() {
        sendRound(12_000, 1);
        assertThat(cluster.waiting()).isZero();
        sendRound(12_000, 2);
        sendRound(12_000, 3);
        assertThat(cluster.waiting()).isEqualTo(24_000);

        restart();
        workOff();
        cluster.pass(20 * Times.SECOND);
        cluster.commit();

        assertThat(cluster.messages("out")).hasSize(12_000);
        assertThat(cluster.lastRows())
                .allSatisfy(row -> assertThat(row.get("total"))
                        .isEqualTo(
                                Num.of(3 * Long.parseLong(row.get("id").text().substring(1)))));
        assertThat(cluster.stored().values())
                .flatMap(items -> items)
                .noneMatch(
                        item -> ((HeapCluster.Item) item).key()[0] == 'Q' || ((HeapCluster.Item) item).key()[0] == 'D');
    }

    @Test
    void aBacklogOfFewSeriesDoesNotWait() {
        for (int commit = 0; commit < 4; commit++) {
            IntStream.range(0, 9 * 4000).forEach(at -> send(reading("d" + at % 4000, 1, 1)));
            readBehind();
            cluster.commit();
        }
        assertThat(cluster.waiting()).isZero();
    }

    @Test
    void manySeriesDoNotWaitWhileTheInputIsLive() {
        cluster.pass(12 * Times.SECOND);
        for (int second = 1; second < 4; second++) {
            cluster.tick(0);
            cluster.read(".*", ALL);
            cluster.tick(0);
            sendRound(12_000, second);
            assertThat(cluster.waiting()).isZero();
        }
    }

    @Test
    void readingsWaitNoLongerThanAMinuteThoughTheInputNeverCatchesUp() {
        cluster.defer();
        send(reading("A", 1, 5));
        send(reading("A", 61, 7));
        readBehind();
        cluster.tickBehind(59 * Times.SECOND);
        assertThat(cluster.messages("out")).isEmpty();

        cluster.tickBehind(2 * Times.SECOND);
        cluster.tickBehind(0);

        assertThat(cluster.waiting()).isZero();
    }

    @Test
    void theHorizonStaysBeforeEveryWaitingReadingAlsoAfterARestart() {
        Store store = new MemoryStore();
        SpillBuffer spillBuffer = new SpillBuffer(store, () -> 1 << 20);
        Reading reading = new Pipeline(SUMS.pipelines().get(0), SUMS.pipelines())
                .intake()
                .read(Messages.of(0, reading("A", 1, 1)), Times.NEVER)
                .readings()
                .get(0);
        spillBuffer.add(reading, 1, FINGERPRINT, 100, 70);
        spillBuffer.add(reading, 1, FINGERPRINT, 200, 170);
        assertThat(spillBuffer.watermark(500)).isEqualTo(70);
        spillBuffer.save();

        SpillBuffer restarted = new SpillBuffer(store, () -> 1 << 20);
        assertThat(restarted.watermark(500)).isEqualTo(-Times.NEVER);
        assertThat(restarted.takeNext((taken, inMessage, parsedWith) -> {})).isTrue();
        assertThat(restarted.watermark(500)).isEqualTo(500);
    }

    @Test
    void aReadingThatIsRefusedAfterItsWaitGetsItsDeadLetter() {
        send(reading("A", 1, 1));
        send(reading("A", 61, 1));
        cluster.pass(Times.MINUTE);
        cluster.tickBehind(10 * Times.SECOND);
        cluster.defer();
        cluster.append("in/0", utf8("A"), utf8(reading("A", 2, 2.5)));
        readBehind();
        assertThat(cluster.waiting()).isOne();

        restart();
        workOff();

        assertThat(cluster.messages("dead")).singleElement().satisfies(letter -> {
            assertThat(letter.key()).asString().isEqualTo("A");
            assertThat(letter.value()).asString().isEqualTo(reading("A", 2, 2.5));
        });
    }

    @Test
    void messagesOfOneOffsetInTwoPartitionsGetALetterEach() {
        for (String place : List.of("in/0", "in/1")) {
            cluster.append(place, null, utf8(reading("A", place.equals("in/0") ? 1 : 61, 1)));
        }
        cluster.pass(Times.MINUTE);
        cluster.tickBehind(10 * Times.SECOND);
        cluster.defer();
        cluster.append("in/0", null, utf8(reading("A", 2, 2)));
        cluster.append("in/1", null, utf8(reading("A", 3, 3)));
        cluster.read(".*", ALL);
        readBehind();
        assertThat(cluster.waiting()).isEqualTo(2);

        workOff();

        assertThat(cluster.messages("dead")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"outbox", "routed topic", "tray"})
    void aNewAggregateIsNullWhereAReadingWasParsedBeforeIt(String waitsIn) {
        String id = Stream.of("A", "B", "C", "D", "E")
                .filter(name -> HeapCluster.partitionOf(SeriesKey.of(new Value.Text(name))) == 1)
                .findFirst()
                .orElseThrow();
        send(reading(id, 1, "1,\"y\":10"));
        cluster.read("in/0", ALL);
        if (!waitsIn.equals("outbox")) {
            cluster.tickBehind(0);
        }
        if (waitsIn.equals("tray")) {
            cluster.defer();
            cluster.read(".*", ALL);
        }
        config = Configs.parse("""
                input: {key: id, time: ts}
                window: {size: 1m, grace: 0s}
                aggregates: {total: sum(v), ys: sum(y)}
                """);
        restart();
        send(reading(id, 2, "1,\"y\":10"));
        send(reading(id, 61, "1,\"y\":10"));
        cluster.pass(Times.MINUTE);

        assertThat(Rows.table(cluster.lastRows(), "total ys")).containsExactly("2 null", "1 10");
    }

    @Test
    void anyPipelineGivesTheRowsOfAFileWhateverWaitsAndWheneverItRestarts() {
        Seeds.repeat(20, random -> {
            Scenario scenario = Scenario.random(random);
            config = Configs.parse(scenario.yaml());
            cluster = fresh();
            Harness file = new Harness(config, EmitStrategy.AT_END, Long.MAX_VALUE / 8).skip("200d");
            for (Fleet.Event event :
                    Fleet.disordered(random, Fleet.events(random, scenario, Fleet.Spacing.USUAL, 4, 50))) {
                if (event.values() != null) {
                    file.send(event.json());
                    send(event.json());
                }
                switch (random.nextInt(30)) {
                    case 0 -> cluster.pass(4 * Times.SECOND);
                    case 1 -> restart();
                    case 2 -> cluster.commit();
                    default -> {
                        cluster.defer();
                        cluster.read(".*", ALL);
                    }
                }
            }
            workOff();
            for (int round = 0; round < 6; round++) {
                cluster.read(".*", ALL);
                cluster.tick(Times.DAY);
                workOff();
            }
            Rows.assertMatch(
                    Rows.inOrder(cluster.lastRows()), Rows.inOrder(file.finish().lastRows()));
        });
    }

    @Test
    void aBatchGivesBackWhatWentIn() {
        Seeds.repeat(200, random -> {
            List<Reading> readings = Stream.generate(() -> anyReading(random))
                    .limit(1 + random.nextInt(20))
                    .toList();
            ReadingBatch block = new ReadingBatch(Encoder.extended(1));
            readings.forEach(reading -> block.add(reading, 1 + reading.moment().index()));

            List<String> opened = new ArrayList<>();
            ReadingBatch.read(
                    Decoder.versioned(block.toBytes()),
                    (reading, inMessage) -> opened.add(spelled(reading, inMessage)));

            assertThat(opened)
                    .isEqualTo(readings.stream()
                            .map(reading ->
                                    spelled(reading, 1 + reading.moment().index()))
                            .toList());
        });
    }

    @Test
    void aSingleReadingComesBackAndLeavesWhatFollowsIt() {
        Seeds.repeat(200, random -> {
            Reading reading = anyReading(random);
            Encoder out = Encoder.extended(1);
            reading.write(out);
            Decoder in = Decoder.versioned(out.text("next").toBytes());

            assertThat(spelled(Reading.read(in), 1)).isEqualTo(spelled(reading, 1));
            assertThat(in.text()).isEqualTo("next");
        });
    }

    /** All that is stored of a reading, spelled without the codec under test. */
    private static String spelled(Reading reading, int inMessage) {
        Message origin = reading.origin();
        return Arrays.deepToString(new Object[] {
            inMessage,
            reading.key().bytes(),
            reading.unquoted(),
            reading.moment(),
            reading.span(),
            new Encoder().value(reading.fields()).toBytes(),
            reading.repeatsAfter(),
            origin.topic(),
            origin.partition(),
            origin.offset(),
            origin.stamp(),
            origin.key()
        });
    }

    private static Reading anyReading(Random random) {
        Value id = new Value.Text(random.nextBoolean() ? "dev-" + random.nextInt(3) : Values.text(random));
        SeriesKey series = random.nextInt(4) == 0 ? SeriesKey.of(id, Value.NULL) : SeriesKey.of(id);
        long time = random.nextLong(Times.EARLIEST, Times.LATEST) / 1000 * 1000 + random.nextInt(2);
        Moment at = new Moment(
                time, random.nextLong(1L << 62), random.nextInt(2), random.nextLong(1L << 40), random.nextInt(2));
        Fields fields = Values.object(random)
                .with("id", id)
                .with("ts", Num.of(time / 1000))
                .with("v", Num.of(random.nextInt() / 100.0))
                .with("zero", Num.of(-0.0));
        byte[] key = Seeds.pick(random, null, utf8(id.text()), utf8(id.text() + "\u00ff"), new byte[0]);
        Message origin = new Message(
                Seeds.pick(random, "a", "b"),
                at.partition(),
                at.offset(),
                at.stamp(),
                -1,
                key,
                Fields.EMPTY,
                null,
                null);
        return new Reading(
                series,
                random.nextInt(2),
                at,
                random.nextBoolean() ? null : Span.of(5),
                fields,
                random.nextInt(2),
                origin);
    }
}
