package weir.registry;

import java.util.function.Predicate;
import weir.message.Message;

/** Tells the messages that a topic has now from those that it gets later. */
public interface WrittenMessages {
    /** For input that was whole before it was opened, as a file or a backfill's range is. */
    WrittenMessages ALL = topic -> message -> true;

    Predicate<Message> soFar(String topic);
}
