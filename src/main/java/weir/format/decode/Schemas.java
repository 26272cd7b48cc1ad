package weir.format.decode;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.format.ParsedSchema;
import weir.format.SchemaText;
import weir.format.avro.AvroSchema;
import weir.format.protobuf.ProtoSchema;
import weir.message.InputFormat;
import weir.table.Utf8;
import weir.value.UserError;

/** Parses schemas. Each method throws a {@link UserError} for one that cannot be used. */
public final class Schemas {
    private Schemas() {}

    public static ParsedSchema parse(SchemaText schema) {
        return switch (schema.format()) {
            case AVRO -> avro(schema);
            case PROTOBUF -> ProtoSchema.parse("schema", schema.text(), schema.references()::get);
            case JSON, TEXT -> new JsonType(schema.text());
        };
    }

    /** Some clients spell out the types that they also list as references. */
    private static ParsedSchema avro(SchemaText schema) {
        try {
            return AvroSchema.parse(schema.text(), schema.references().values());
        } catch (UserError withReferences) {
            try {
                return AvroSchema.parse(schema.text(), List.of());
            } catch (UserError alone) {
                throw withReferences;
            }
        }
    }

    /** @param message which of a .proto file's is meant */
    public static ParsedSchema load(InputFormat format, Path file, @Nullable String message) {
        try {
            String text = textOf(file);
            return format == InputFormat.AVRO
                    ? AvroSchema.parse(text, List.of())
                    : ProtoSchema.parse(String.valueOf(file.getFileName()), text, name -> imported(file, name))
                            .only(message);
        } catch (UserError e) {
            throw new UserError(file + ": " + e.getMessage());
        }
    }

    /** Imports start at a root that protoc is told. Here that is the file's folder, or the nearest one above it that fits. */
    private static @Nullable String imported(Path file, String name) {
        return Stream.iterate(file.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
                .map(folder -> folder.resolve(name))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(Schemas::textOf)
                .orElse(null);
    }

    private static String textOf(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new UserError("there is no such file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = Utf8.of(in, null).readNBytes(SchemaText.MAX_BYTES + 1);
            if (bytes.length > SchemaText.MAX_BYTES) {
                throw new UserError("it is " + SchemaText.TOO_LARGE);
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UserError("it cannot be read: " + e.getMessage());
        }
    }
}
