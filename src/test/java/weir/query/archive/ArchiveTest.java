package weir.query.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import weir.codec.UnreadableState;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.testing.MemoryStore;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

class ArchiveTest {
    private static final Interval ALWAYS = new Interval(-Times.NEVER, Times.NEVER);
    private static final SeriesKey METER = meter(0);

    private final MemoryStore store = new MemoryStore();
    private final ArchiveReader reader = new ArchiveReader(store);
    private Archive archive = new Archive(store, TimeStyle.ISO);

    private static SeriesKey meter(int number) {
        return SeriesKey.of(Num.of(number));
    }

    private static Row row(SeriesKey series, long minute, long minutes, Fields figures) {
        Interval time = new Interval(minute * Times.MINUTE, (minute + minutes) * Times.MINUTE);
        return new Row(series, Fields.EMPTY.with("meter", series.texts().get(0)), time, null, 0, figures);
    }

    private void put(SeriesKey series, long minute, long minutes, long value) {
        Row row = row(series, minute, minutes, Fields.EMPTY.with("v", Num.of(value)));
        archive.put(row, row.fields(TimeStyle.ISO));
    }

    private List<Fields> scan(SeriesKey series, Interval range) {
        List<Fields> rows = new ArrayList<>();
        reader.scan(series, range, name -> true, (block, at) -> rows.add(block.row(at)));
        return rows;
    }

    private List<String> values() {
        return scan(METER, ALWAYS).stream().map(row -> row.get("v").text()).toList();
    }

    @Property(tries = 60, seed = "5")
    void itHoldsTheLatestOfEachRowWhateverTheOrder(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryStore own = new MemoryStore();
        TimeStyle style = Seeds.pick(
                random,
                TimeStyle.ISO,
                TimeStyle.EPOCH_MS,
                new TimeStyle(TimeStyle.TimeNotation.ISO, ZoneId.of("America/St_Johns")));
        Archive written = new Archive(own, style);
        TreeMap<Interval, Fields> expected = new TreeMap<>();
        for (int left = random.nextInt(1500); left > 0; left--) {
            List<Value> cells = List.of(
                    Value.NULL,
                    Num.of(1),
                    Num.of(1.0),
                    new Value.Text("\0start"),
                    new Value.Text("x".repeat(random.nextInt(5000))),
                    Fields.EMPTY.with("in", Num.of(left)));
            Fields figures = Fields.EMPTY.with("c" + random.nextInt(3), cells.get(random.nextInt(cells.size())));
            Row row = row(METER, random.nextInt(600) - 300, 1 + random.nextInt(2), figures);
            Fields shaped = random.nextInt(4) == 0 ? null : row.fields(style);
            written.put(row, shaped);
            expected.compute(row.time(), (time, old) -> shaped);
            if (random.nextInt(40) == 0) {
                written.flush();
                written = new Archive(own, style);
            }
        }
        written.flush();
        long from = (random.nextInt(700) - 350) * Times.MINUTE;
        long to = from + random.nextInt(500) * Times.MINUTE;
        Interval before = expected.lowerKey(new Interval(from, from));
        List<Fields> found = new ArrayList<>();
        new ArchiveReader(own)
                .scan(METER, new Interval(from, to), name -> true, (block, at) -> found.add(block.row(at)));
        assertThat(found)
                .containsExactlyElementsOf(
                        expected.subMap(before == null ? new Interval(from, from) : before, new Interval(to, to))
                                .values());
    }

    @Test
    void rowsWithOnlyATimeNeverReplaceEachOther() {
        for (int value = 0; value < 250; value++) {
            put(METER, 5, 0, value);
            archive.flush();
            archive = new Archive(store, TimeStyle.ISO);
        }
        assertThat(values())
                .isEqualTo(IntStream.range(0, 250).mapToObj(Integer::toString).toList());
    }

    @Test
    void aReaderSeesEachRowOnceWhileBlocksSplitUnderIt() {
        for (int minute = 0; minute < 8000; minute += 2) {
            put(METER, minute, 1, minute);
        }
        archive.flush();
        List<Long> even = new ArrayList<>();
        reader.scan(METER, new Interval(Times.MINUTE, Times.NEVER), name -> true, (block, at) -> {
            long minute = block.start(at) / Times.MINUTE;
            if (minute % 2 == 0) {
                even.add(minute);
                put(METER, minute - 1, 1, 0);
                archive.flush();
            }
            return true;
        });
        assertThat(even).hasSize(4000).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aRowTakesFewBytesAndOneSeriesIsReadWithoutTheOthers() {
        for (int quarter = 0; quarter < 960; quarter++) {
            for (int meter = 0; meter < 20; meter++) {
                put(meter(meter), 15L * quarter, 15, quarter);
            }
        }
        archive.flush();
        assertThat(store.bytes()).isLessThan(10 * 20 * 960);
        long before = store.traffic();
        assertThat(scan(meter(7), ALWAYS)).hasSize(960);
        assertThat(store.traffic() - before).isLessThan(store.bytes() / 10);
    }

    @Test
    void retentionWorksALittleAtATimeAndRecordsWhatItCut() {
        for (int meter = 0; meter < 700; meter++) {
            put(meter(meter), 0, 60, 1);
        }
        put(METER, 60, 60, 2);
        put(METER, 600, 60, 3);
        archive.flush();
        long now = Times.DAY + 3 * Times.HOUR;
        archive.expire(now, Times.DAY);
        assertThat(reader.series(new byte[0], ArchiveKeys.AFTER_SERIES, 1000)).hasSizeBetween(500, 699);
        for (int tick = 0; tick < 30; tick++) {
            archive.expire(now, Times.DAY);
        }
        archive.flush();
        assertThat(reader.series(new byte[0], ArchiveKeys.AFTER_SERIES, 1000)).hasSize(1);
        assertThat(values()).containsExactly("3");
        assertThat(reader.contents().cutBefore()).isEqualTo(Times.HOUR + 1);
    }

    @Test
    void whatWasMissedStaysSoUntilItIsRefilled() {
        archive.missed(new Interval(0, 100));
        archive.refilled(new Interval(20, 50));
        archive.flush();
        assertThat(reader.contents().missedBefore(new Interval(20, 50))).isEqualTo(-Times.NEVER);
        assertThat(reader.contents().missedBefore(new Interval(19, 50))).isEqualTo(20);
        assertThat(reader.contents().missedBefore(new Interval(20, 51))).isEqualTo(100);
    }

    @Test
    void aDamagedBlockIsNeverRead() {
        put(METER, 0, 1, 7);
        archive.flush();
        byte[] block = store.get(ArchiveKeys.firstBlock(METER)).clone();
        block[block.length - 9]++;
        store.put(ArchiveKeys.firstBlock(METER), block);
        assertThatThrownBy(this::values).isInstanceOf(UnreadableState.class);
    }
}
