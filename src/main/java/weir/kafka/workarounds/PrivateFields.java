package weir.kafka.workarounds;

import java.lang.reflect.Field;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Reaches into Kafka's consumer. A field that an upgrade has renamed stops weir as it starts. */
final class PrivateFields {
    private static final Field DELEGATE = field(KafkaConsumer.class, "delegate");

    private PrivateFields() {}

    /** The consumer of one group protocol, for which a {@link KafkaConsumer} is only a front. */
    static Object delegateOf(KafkaConsumer<?, ?> consumer) {
        return get(DELEGATE, consumer);
    }

    static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError("weir does not know this version of Kafka's consumer", e);
        }
    }

    static Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " cannot be read", e);
        }
    }

    static void set(Field field, Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " cannot be set", e);
        }
    }
}
