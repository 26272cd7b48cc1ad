package weir.config;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.format.decode.Schemas;
import weir.message.FormatSettings;
import weir.message.InputFormat;

/** Reads {@code input.format}, and the settings that go with it. */
final class FormatReader {
    private FormatReader() {}

    /** Null for JSON. It opens no file, since the config may come from the console. */
    static @Nullable FormatSettings read(Section input) {
        Setting format = input.get("format");
        Setting schema = input.get("schema");
        Setting message = input.get("message");
        InputFormat type = format.choiceOr(InputFormat.JSON);
        if (format.isFaulty()) {
            return null;
        }
        if (schema.isUsable() && !type.isBinary()) {
            schema.problem("it describes bare binary messages; add format: avro or format: protobuf");
        }
        if (message.isUsable() && (type != InputFormat.PROTOBUF || !schema.isWritten())) {
            message.problem("it picks a message of the .proto file in input.schema, under format: protobuf;"
                    + " messages that are framed for a registry name their own");
        }
        return type == InputFormat.JSON ? null : new FormatSettings(type, schema.file(), message.text());
    }

    /**
     * Checks that each pipeline can get its schemas.
     *
     * @param needsRegistry whether framed messages are to be read, and the config has no {@code registry}
     * @param opensFiles whether to try those of {@code input.schema}
     */
    static void check(List<Draft> drafts, boolean needsRegistry, boolean opensFiles) {
        for (Draft draft : drafts) {
            FormatSettings format = draft.settings().input().format();
            Section input = draft.outline().input();
            if (format == null
                    || !format.type().isBinary()
                    || input.get("format").isFaulty()) {
                continue;
            }
            Path file = format.schema();
            if (needsRegistry && !input.get("schema").isWritten()) {
                input.get("format")
                        .problem("the messages need their schemas: add registry: {url: ...} at the top level or,"
                                + " if they are not framed for a registry, input.schema");
            } else if (opensFiles && file != null) {
                input.get("schema").attempt(() -> Schemas.load(format.type(), file, format.message()));
            }
        }
    }
}
