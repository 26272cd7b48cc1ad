package weir.query;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.config.QueryFile;
import weir.engine.EmitStrategy;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.archive.Archive;
import weir.query.archive.ArchiveReader;
import weir.store.Store;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.time.Times;
import weir.value.SeriesKey;

/** A pipeline's rows in the archives of three partitions, whose parts travel as bytes. */
final class Archived {
    final Schema schema;
    final List<MemoryStore> stores = List.of(new MemoryStore(), new MemoryStore(), new MemoryStore());
    final List<Archive> archives;

    Archived(String yaml, String lines) {
        String config = yaml + "\narchive: {retention: 400d}";
        PipelineSettings pipeline = Configs.parse(config).pipelines().get(0);
        schema = QueryFile.schemaOf(pipeline);
        archives = stores.stream()
                .map(store -> new Archive(store, pipeline.output().timeStyle()))
                .toList();
        for (Harness.Sent sent :
                new Harness(config, EmitStrategy.AS_DUE).send(lines).finish().sent()) {
            archives.get(partitionOf(sent.row().series())).put(sent.row(), sent.shaped());
        }
        archives.forEach(Archive::flush);
    }

    private int partitionOf(SeriesKey series) {
        return Math.floorMod(new Digest().add(series.bytes()).value(), stores.size());
    }

    Answer ask(String yaml) {
        Query query = QueryFile.parse("query", yaml, schema);
        return Answer.of(combine(() -> new Partial(query), at -> Partial.of(query, new ArchiveReader(stores.get(at)))));
    }

    List<String> rows(String yaml) {
        return ask(yaml).rows().stream()
                .map(row -> row.text().replace("\"", ""))
                .toList();
    }

    Page page(Question<Page> question) {
        return combine(
                question.nothing(),
                at -> question.ask().apply(new PartitionView() {
                    @Override
                    public long readBefore() {
                        return Times.NEVER;
                    }

                    @Override
                    public long sentBefore() {
                        return Times.NEVER;
                    }

                    @Override
                    public Pipeline pipeline() {
                        throw new AssertionError("only the archive is here");
                    }

                    @Override
                    public Store store() {
                        throw new AssertionError("only the archive is here");
                    }

                    @Override
                    public ArchiveReader archive() {
                        return new ArchiveReader(stores.get(at));
                    }

                    @Override
                    public boolean holds(SeriesKey series) {
                        return partitionOf(series) == at;
                    }

                    @Override
                    public void requireCaughtUp() {}
                }));
    }

    private <P extends AnswerPart<P>> P combine(Supplier<P> nothing, Function<Integer, P> partition) {
        P all = nothing.get();
        for (int at = 0; at < stores.size(); at++) {
            Encoder out = new Encoder();
            partition.apply(at).write(out);
            P copy = nothing.get();
            copy.read(new Decoder(out.toBytes()));
            all.merge(copy);
        }
        return all;
    }

    /** A record of a meter, from and to so many minutes after {@link Harness#START}. */
    static String line(Object meter, int from, int to, String fields) {
        return "{\"meter\":%s,\"start\":\"%s\",\"end\":\"%s\",%s}\n"
                .formatted(
                        meter instanceof String ? "\"" + meter + "\"" : meter,
                        minute(from),
                        minute(to),
                        fields.replace('\'', '"'));
    }

    static String minute(int minutes) {
        return Times.iso(Harness.START + minutes * Times.MINUTE);
    }

    static String range(int from, int to) {
        return "from: " + minute(from) + "\nto: " + minute(to) + "\n";
    }
}
