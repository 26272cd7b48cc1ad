package weir.http;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import weir.json.Json;
import weir.query.Unavailable;
import weir.time.Times;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Runs one {@link Trial} at a time, on a thread of its own, so that a request ends on time even if one step does not. */
final class Trials {
    private static final List<String> MEMBERS = List.of("config", "messages", "stream");

    private final Semaphore place = new Semaphore(1, true);

    /** @param body of the request */
    Fields answer(byte[] body) {
        Fields request = read(body);
        try {
            if (!place.tryAcquire(2, TimeUnit.SECONDS)) {
                throw new Unavailable("Try runs one request at a time, and another is in progress");
            }
            FutureTask<Fields> work = new FutureTask<>(() -> run(request));
            Thread thread = new Thread(work, "weir-try");
            thread.setDaemon(true);
            thread.start();
            return work.get(TrialLimits.TIME.toSeconds() + 1, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw TrialLimits.tooSlow();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UserError error ? error : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            throw RequestLimiter.stopping();
        }
    }

    private Fields run(Fields request) {
        try {
            boolean stream = request.get("stream") == Value.Bool.TRUE;
            return new Trial(new TrialLimits(TrialLimits.TIME), stream, Times.of(Instant.now()))
                    .run(request.get("config").text(), request.get("messages").text());
        } finally {
            place.release();
        }
    }

    private static Fields read(byte[] body) {
        Value parsed;
        try {
            parsed = Json.parse(body);
        } catch (Json.Unreadable e) {
            throw new UserError("the request cannot be read: " + e.getMessage());
        }
        if (!(parsed instanceof Fields request
                && request.get("config") instanceof Value.Text
                && request.get("messages") instanceof Value.Text
                && (request.get("stream").isNull() || request.get("stream") instanceof Value.Bool))) {
            throw new UserError("the request must be like {\"config\": TEXT, \"messages\": TEXT, \"stream\": false}");
        }
        request.forEach((name, value) -> {
            if (!MEMBERS.contains(name)) {
                throw new UserError(
                        "the request cannot have " + Wording.quote(name) + Wording.suggestion(name, MEMBERS));
            }
        });
        return request;
    }
}
