package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import weir.config.yaml.Document;
import weir.json.Json;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** The OpenAPI description, as a check on what the server answers. */
final class Described {
    private final Fields description;

    Described(String yaml) {
        description = (Fields)
                new Document("openapi.yaml", yaml, Map.of(), List.of()).root().value();
    }

    List<String> operations() {
        Fields paths = (Fields) description.get("paths");
        return names(paths).stream()
                .flatMap(path -> names((Fields) paths.get(path)).stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path))
                .toList();
    }

    /** Returns the body, once it is known to have a described status and to be just as described. */
    Fields check(HttpResponse<String> response) {
        String path = response.uri()
                .getPath()
                .replaceFirst("pipelines/[^/]+", "pipelines/{name}")
                .replaceFirst("dead-letters/.+", "dead-letters/{id}");
        Value described = Path.of("paths")
                .then(path)
                .then(response.request().method().toLowerCase(Locale.ROOT))
                .then("responses")
                .then(String.valueOf(response.statusCode()))
                .in(description);
        assertThat(described.isNull())
                .as("%s gave %d: %s", path, response.statusCode(), response.body())
                .isFalse();
        Value body = json(response.body());
        check(body, Path.parse("content.\"application/json\".schema").in(resolved(described)), path);
        return (Fields) body;
    }

    static Value json(String text) {
        try {
            return Json.parse(text.getBytes(StandardCharsets.UTF_8));
        } catch (Json.Unreadable e) {
            throw new AssertionError(text, e);
        }
    }

    private void check(Value value, Value reference, String place) {
        Fields schema = resolved(reference);
        assertThat(schema.get("type").text()).as(place).containsPattern(typeOf(value));
        if (schema.has("enum")) {
            assertThat(((Value.Items) schema.get("enum")).items()).as(place).contains(value);
        }
        if (value instanceof Value.Items array) {
            array.items().forEach(item -> check(item, schema.get("items"), place + "[]"));
        }
        if (value instanceof Fields fields) {
            if (schema.get("required") instanceof Value.Items required) {
                assertThat(names(fields))
                        .as(place)
                        .containsAll(required.items().stream().map(Value::text).toList());
            }
            if (schema.get("properties") instanceof Fields properties) {
                assertThat(names(properties)).as(place).containsAll(names(fields));
                names(fields).forEach(name -> check(fields.get(name), properties.get(name), place + "." + name));
            }
        }
    }

    private static String typeOf(Value value) {
        if (value instanceof Num) {
            return value instanceof Num.Real ? "number" : "number|integer";
        }
        return value.isNull()
                ? "null"
                : value instanceof Fields
                        ? "object"
                        : value instanceof Value.Items ? "array" : value instanceof Value.Bool ? "boolean" : "string";
    }

    private Fields resolved(Value value) {
        Value reference = ((Fields) value).get("$ref");
        return (Fields)
                (reference.isNull()
                        ? value
                        : Path.parse(reference.text().substring(2).replace('/', '.'))
                                .in(description));
    }

    private static List<String> names(Fields fields) {
        return IntStream.range(0, fields.size()).mapToObj(fields::name).toList();
    }
}
