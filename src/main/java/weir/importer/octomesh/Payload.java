package weir.importer.octomesh;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.Option;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.json.Selection;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** The data of an OctoMesh pipeline, in which a node's JSONPaths are looked up. */
public record Payload(@Nullable Object root) {
    /** For a node that is imported without one. */
    public static final Payload NONE = new Payload(null);

    private static final Configuration MATCHES =
            Configuration.defaultConfiguration().addOptions(Option.ALWAYS_RETURN_LIST, Option.SUPPRESS_EXCEPTIONS);

    /** @throws UserError if the text is not JSON */
    public static Payload parse(String file, String text) {
        // The library's own parser would take almost anything for JSON.
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            JsonToken first = parser.nextToken();
            Value value = first != null && first.isStructStart() ? Json.read(parser, Selection.ALL) : Value.NULL;
            if (value.isNull() || parser.nextToken() != null) {
                throw new UserError(file + ": the payload must be one JSON object or array");
            }
            return new Payload(MATCHES.jsonProvider().parse(JsonText.of(value)));
        } catch (IOException e) {
            String line = e instanceof JsonProcessingException syntax && syntax.getLocation() != null
                    ? ":" + syntax.getLocation().getLineNr()
                    : "";
            throw new UserError(file + line + ": " + Json.unreadable(e).getMessage());
        }
    }

    /** What the path matches, less the nulls. An object is there without its members. */
    List<Value> matches(String path) {
        if (root == null) {
            throw new UserError("it reads the pipeline's data; give a JSON file of that with --payload");
        }
        try {
            List<?> found = JsonPath.compile(path).read(root, MATCHES);
            return found == null ? List.of() : valuesOf(found);
        } catch (JsonPathException | ClassCastException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new UserError(Wording.quote(path) + " is not a JSONPath, such as $.from or $.meters[*].name");
        }
    }

    /** As {@link #matches}, with each array's items in its place. */
    List<Value> items(String path) {
        return matches(path).stream()
                .flatMap(match -> match instanceof Value.Items array ? array.items().stream() : Stream.of(match))
                .toList();
    }

    private static List<Value> valuesOf(List<?> found) {
        return found.stream().filter(Objects::nonNull).map(Payload::valueOf).toList();
    }

    private static Value valueOf(Object found) {
        if (found instanceof List<?> list) {
            return new Value.Items(valuesOf(list));
        }
        if (found instanceof Boolean flag) {
            return Value.Bool.of(flag);
        }
        if (found instanceof String text) {
            return new Value.Text(text);
        }
        Num number = found instanceof Number ? Num.parse(found.toString()) : null;
        return number == null ? Fields.EMPTY : number;
    }
}
