package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weir.plan.PipelineSettings;
import weir.query.archive.ArchiveReader;
import weir.row.Row;
import weir.testing.Configs;
import weir.testing.MemoryStore;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;

class ArchiveWriterTest {
    private static final PipelineSettings PIPELINE =
            Configs.parse("input: {key: [], time: t}\narchive: {}").pipelines().get(0);

    private final MemoryStore state = new MemoryStore();

    /** One run of a task that sends a row at that time. Returns before when the archive lacks rows. */
    private long run(MemoryStore archive, long time) {
        ArchiveWriter archiveWriter = new ArchiveWriter(PIPELINE, 1, state, archive);
        archiveWriter.published(
                new Row(SeriesKey.of(), Fields.EMPTY, new Interval(time, time), null, 0, Fields.EMPTY), Fields.EMPTY);
        archiveWriter.save();
        return archive == null ? 0 : new ArchiveReader(archive).contents().missedBefore(Interval.ALL);
    }

    @Test
    void anArchiveKnowsWhichRowsWereSentWithoutIt() {
        MemoryStore archive = new MemoryStore();
        assertThat(run(archive, 10)).isEqualTo(-Times.NEVER);
        assertThat(run(archive, 50)).isEqualTo(-Times.NEVER);
        run(null, 20);
        assertThat(run(archive, 60)).isEqualTo(21);
        assertThat(run(archive, 70)).isEqualTo(21);
        assertThat(run(new MemoryStore(), 80)).isEqualTo(71);
    }
}
