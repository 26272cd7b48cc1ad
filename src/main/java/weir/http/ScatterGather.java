package weir.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.kafka.runtime.Partitions;
import weir.kafka.runtime.Partitions.Found;
import weir.kafka.runtime.Service;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.AnswerPart;
import weir.query.Question;
import weir.query.Unavailable;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.UserError;

/** Asks each partition that a question concerns exactly once, here or at its owner. It fails if any is silent. */
record ScatterGather(Service service, Peers peers) {
    static final String PATH = "/internal/part";

    /** @param everywhere whether to ask also the partitions that cannot hold one of its series */
    <P extends AnswerPart<P>> Found<P> gather(
            PeerRequest ask, Question<P> question, boolean everywhere, RequestLimiter.Turn turn) {
        Partitions partitions = partitionsOf(question);
        Set<SeriesKey> exactly = everywhere ? null : question.selector().exactly();
        Set<Integer> needed = new TreeSet<>();
        if (exactly == null) {
            IntStream.range(0, partitions.count()).forEach(needed::add);
        } else {
            exactly.forEach(series -> needed.add(partitions.of(series)));
        }
        List<Integer> here = new ArrayList<>();
        Map<String, List<Integer>> elsewhere = new TreeMap<>();
        Map<Integer, String> owners = partitions.owners();
        for (int partition : needed) {
            if (partitions.isHere(partition)) {
                here.add(partition);
            } else {
                String owner = remoteOwner(owners.get(partition), partition);
                elsewhere.computeIfAbsent(owner, first -> new ArrayList<>()).add(partition);
            }
        }
        List<Peers.PendingCall> calls = new ArrayList<>();
        try {
            elsewhere.forEach((address, theirs) -> {
                Encoder out = ask.write(Encoder.versioned()).text(identity(question, partitions));
                out.list(theirs, (partition, list) -> list.count(partition));
                calls.add(peers.call(address, PATH, out.toBytes()));
            });
            Found<P> own = readHere(question, partitions, here, turn);
            long asOf = own.asOf();
            for (Peers.PendingCall call : calls) {
                Decoder in = Decoder.versioned(call.answer(turn.nanosLeft()));
                asOf = Math.min(asOf, in.signed());
                P theirs = question.nothing().get();
                theirs.read(in);
                own.value().merge(theirs);
            }
            return new Found<>(own.value(), asOf);
        } catch (UnreadableState e) {
            throw new Unavailable("another instance's answer cannot be read; it may run another release");
        } finally {
            calls.forEach(call -> call.response().cancel(true));
        }
    }

    private String remoteOwner(@Nullable String owner, int partition) {
        if (owner == null) {
            throw new Unavailable("partition " + partition + " has no instance yet");
        }
        if (owner.equals(service.address())) {
            throw new Unavailable("partition " + partition
                    + " is on its way to or from this instance, or another one has the same http.advertise");
        }
        return owner;
    }

    /** Answers another instance's {@link #gather} from local partitions only. */
    byte[] answer(byte[] request, RequestLimiter.Turn turn) {
        try {
            Decoder in = Decoder.versioned(request);
            Question<?> question = questionOf(PeerRequest.read(in));
            Partitions partitions = partitionsOf(question);
            if (!in.text().equals(identity(question, partitions))) {
                throw new Unavailable("it belongs to another service, or runs another config");
            }
            List<Integer> asked = in.list(same -> in.below(partitions.count()));
            Found<? extends AnswerPart<?>> found = readHere(question, partitions, asked, turn);
            Encoder out = Encoder.versioned().signed(found.asOf());
            found.value().write(out);
            return out.toBytes();
        } catch (UnreadableState e) {
            throw new Unavailable("it cannot read the request, and may run another release");
        }
    }

    /** The asking instance has accepted the request, so a user error here means that the configs differ. */
    private Question<?> questionOf(PeerRequest ask) {
        try {
            return ask.question(service.settings());
        } catch (UserError e) {
            throw new Unavailable("it runs another config: " + e.getMessage());
        }
    }

    private Partitions partitionsOf(Question<?> question) {
        return service.partitions(question.selector().schema().pipeline().name());
    }

    /** Instances may add up their parts only if each column means the same to them. */
    private String identity(Question<?> question, Partitions partitions) {
        PipelineSettings pipeline = question.selector().schema().pipeline();
        return partitions.origin() + " "
                + Pipeline.fingerprintOfRows(pipeline, service.settings().pipelines());
    }

    private static <P extends AnswerPart<P>> Found<P> readHere(
            Question<P> question, Partitions partitions, List<Integer> asked, RequestLimiter.Turn turn) {
        P all = question.nothing().get();
        long asOf = Times.NEVER;
        for (int partition : asked) {
            Found<P> found = partitions.read(partition, turn, question);
            all.merge(found.value());
            asOf = Math.min(asOf, found.asOf());
        }
        turn.releaseProcessor();
        return new Found<>(all, asOf);
    }
}
