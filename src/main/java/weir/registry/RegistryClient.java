package weir.registry;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import weir.format.SchemaId;
import weir.format.SchemaText;
import weir.message.InputFormat;
import weir.registry.RegistryHttp.Reply;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;
import weir.value.Wording;

/**
 * The calls of Confluent's API that weir makes. It is thread-safe, and keeps nothing. Each method throws
 * {@link RegistryUnavailable} where the registry gives no answer, and {@link RegistryRefusal} where that is of no use.
 */
public final class RegistryClient {
    private static final int MOST_REFERENCES = 200;

    /** Confluent's codes for a subject, a version or a schema that is not there start with the status. */
    private static final int NOT_FOUND_CODES = 404;

    /** One version of a subject. Only newer registries give it a GUID. */
    public record Version(int version, int id, @Nullable UUID guid, SchemaText schema) {}

    private final RegistryHttp http;

    public RegistryClient(RegistrySettings settings) {
        http = new RegistryHttp(settings);
    }

    /** Makes sure that a registry answers there, and takes the login. */
    public void ping() {
        Reply types = http.send("/schemas/types", null);
        Reply reply = types.status() == 200 ? types : http.send("/subjects", null);
        if (reply.status() != 200 || !(reply.body() instanceof Value.Items)) {
            throw noRegistry(reply);
        }
    }

    /** Null if the registry does not know the id. */
    public @Nullable SchemaText schema(SchemaId id) {
        Reply reply = find((id.guid() == null ? "/schemas/ids/" : "/schemas/guids/") + id);
        return reply == null ? null : withReferences(reply);
    }

    /** Null if there is no such subject. */
    public @Nullable Version latest(String subject) {
        return version(find(pathOf(subject) + "/versions/latest"));
    }

    public @Nullable Version version(String subject, int version) {
        return version(find(pathOf(subject) + "/versions/" + version));
    }

    /** From the oldest; none if there is no such subject. */
    public List<Integer> versions(String subject) {
        Reply reply = find(pathOf(subject) + "/versions");
        return reply != null && reply.body() instanceof Value.Items list
                ? list.items().stream().map(RegistryClient::integer).sorted().toList()
                : List.of();
    }

    /** Returns the id of the Avro schema, which becomes the subject's latest version unless the subject has it. */
    public int register(String subject, String schema) {
        Reply reply = http.send(pathOf(subject) + "/versions", request(schema));
        if (reply.status() == 409 || reply.status() == 422 || reply.status() == 400) {
            throw new RegistryRefusal("the registry refuses the schema for " + subject + ": " + explanation(reply));
        }
        if (reply.status() != 200 || !(reply.get("id") instanceof Num.Whole id)) {
            throw noRegistry(reply);
        }
        return (int) id.value();
    }

    /** Why the subject would not take the Avro schema; empty if it would. Nothing is registered. */
    public List<String> incompatibilities(String subject, String schema) {
        String versions = "/compatibility" + pathOf(subject) + "/versions";
        Reply reply = http.send(versions + "?verbose=true", request(schema));
        if (reply.status() == 404 || reply.status() == 405) {
            // Older registries compare only with one version.
            reply = http.send(versions + "/latest?verbose=true", request(schema));
        }
        if (reply.status() == 409 || reply.status() == 422) {
            return List.of(explanation(reply));
        }
        if (isNotFound(reply) || reply.get("is_compatible") == Value.Bool.TRUE) {
            return List.of();
        }
        if (reply.get("is_compatible") != Value.Bool.FALSE) {
            throw noRegistry(reply);
        }
        return reply.get("messages") instanceof Value.Items reasons
                        && !reasons.items().isEmpty()
                ? reasons.items().stream()
                        .map(reason -> http.shown(reason.text()))
                        .toList()
                : List.of("it is not compatible with the subject's earlier versions");
    }

    private static Fields request(String schema) {
        return Fields.EMPTY.with("schema", new Value.Text(schema));
    }

    private String explanation(Reply reply) {
        return reply.get("message").isNull()
                ? "status " + reply.status()
                : http.shown(reply.get("message").text());
    }

    private static String pathOf(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Null if the registry does not have it. */
    private @Nullable Reply find(String path) {
        Reply reply = http.send(path, null);
        if (isNotFound(reply)) {
            return null;
        }
        if (reply.status() != 200 || reply.body().isNull()) {
            throw noRegistry(reply);
        }
        return reply;
    }

    /** A wrong URL, or a proxy whose registry is down, also gives 404. That must not turn good messages into dead letters. */
    private boolean isNotFound(Reply reply) {
        if (reply.status() != 404 && reply.status() != 400 && reply.status() != 422) {
            return false;
        }
        if (integer(reply.get("error_code")) / 100 != NOT_FOUND_CODES) {
            ping();
        }
        return true;
    }

    private @Nullable Version version(@Nullable Reply reply) {
        if (reply == null) {
            return null;
        }
        String guid = reply.get("guid").text();
        return new Version(
                integer(reply.get("version")),
                integer(reply.get("id")),
                guid.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}") ? UUID.fromString(guid) : null,
                withReferences(reply));
    }

    private SchemaText withReferences(Reply reply) {
        String type = reply.get("schemaType").isNull()
                ? "AVRO"
                : reply.get("schemaType").text();
        if (!List.of("AVRO", "PROTOBUF", "JSON").contains(type)) {
            throw new RegistryRefusal("its type is " + Wording.quote(type) + ", which weir does not read");
        }
        References references = new References();
        String text = references.textOf(reply);
        // A JSON message is read without its schema, so one that is missing a part must not stop it.
        if (!type.equals("JSON")) {
            references.addThoseOf(reply);
        }
        return new SchemaText(InputFormat.valueOf(type), text, references.texts);
    }

    private static int integer(Value value) {
        return value.number() instanceof Num.Whole whole ? (int) whole.value() : -1;
    }

    private static RegistryUnavailable noRegistry(Reply reply) {
        return RegistryHttp.unavailable(
                reply.server(),
                "does not answer as a schema registry does (status " + reply.status() + "); is registry.url right?",
                true);
    }

    /** Gathers all that one schema refers to. */
    private final class References {
        private final Map<String, String> texts = new LinkedHashMap<>();
        private final Set<String> begun = new HashSet<>();
        private long length;

        String textOf(Reply reply) {
            if (!(reply.get("schema") instanceof Value.Text schema)) {
                throw noRegistry(reply);
            }
            length += schema.text().length();
            if (length > SchemaText.MAX_BYTES) {
                throw new RegistryRefusal("with its references it is " + SchemaText.TOO_LARGE);
            }
            return schema.text();
        }

        void addThoseOf(Reply reply) {
            if (reply.get("references") instanceof Value.Items list) {
                for (Value item : list.items()) {
                    if (item instanceof Fields reference
                            && begun.add(reference.get("name").text())) {
                        add(
                                reference.get("name").text(),
                                reference.get("subject").text(),
                                integer(reference.get("version")));
                    }
                }
            }
        }

        private void add(String name, String subject, int version) {
            if (begun.size() > MOST_REFERENCES) {
                throw new RegistryRefusal("it has more than " + MOST_REFERENCES + " references");
            }
            String path = pathOf(subject) + "/versions/" + (version < 0 ? "latest" : Integer.toString(version));
            Reply live = find(path);
            Reply reply = live != null ? live : find(path + "?deleted=true");
            if (reply == null) {
                throw new RegistryRefusal("it refers to version " + version + " of " + Wording.quote(subject)
                        + ", which the registry does not have");
            }
            String text = textOf(reply);
            addThoseOf(reply);
            texts.put(name, text);
        }
    }
}
