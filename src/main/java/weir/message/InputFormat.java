package weir.message;

import java.util.Locale;

/** What the bytes of a message are. */
public enum InputFormat {
    JSON("JSON"),
    TEXT("text"),
    AVRO("Avro"),
    PROTOBUF("Protobuf");

    private final String title;

    InputFormat(String title) {
        this.title = title;
    }

    /** Whether a message can be read only with its schema. */
    public boolean isBinary() {
        return this == AVRO || this == PROTOBUF;
    }

    /** As a config writes it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As a sentence does. */
    public String title() {
        return title;
    }
}
