package weir.http;

import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weir.query.Refusal;
import weir.query.Unavailable;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Wording;

/** Calls the other instances of this service. */
record Peers(@Nullable String token) {

    /** One call that is under way. */
    record PendingCall(String address, CompletableFuture<HttpResponse<byte[]>> response) {
        /** @throws Unavailable if the instance gives no answer, or a {@link UserError} or {@link Refusal} that it found in the request */
        byte[] answer(long nanos) {
            HttpResponse<byte[]> answer;
            try {
                answer = response.get(nanos, TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException e) {
                throw new Unavailable("the instance at " + address + " is out of reach: " + Client.cause(e));
            } catch (InterruptedException e) {
                throw RequestLimiter.stopping();
            }
            return switch (answer.statusCode()) {
                case 200 -> answer.body();
                case 400 -> throw new UserError(Client.error(answer));
                case 409 ->
                    throw new Refusal(
                            Client.error(answer), Objects.requireNonNullElse(Client.json(answer), Fields.EMPTY));
                default -> throw new Unavailable("the instance at " + address + " says: " + Client.error(answer));
            };
        }
    }

    PendingCall call(String address, String path, byte[] body) {
        try {
            URI target = URI.create("http://" + address + path);
            return new PendingCall(address, new Client(token).post(target, body, RequestLimiter.TIME_LIMIT));
        } catch (IllegalArgumentException e) {
            throw new Unavailable("an instance advertises " + Wording.quote(address)
                    + ", which is no address; set its http.advertise");
        }
    }
}
