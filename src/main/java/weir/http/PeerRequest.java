package weir.http;

import java.util.Objects;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.config.QueryFile;
import weir.config.ServiceSettings;
import weir.query.Page;
import weir.query.Query;
import weir.query.Question;
import weir.query.Selector;
import weir.value.Fields;
import weir.value.Value;

/**
 * A request as it travels between instances, each of which makes the same {@link Question} of it.
 *
 * @param input a query's text, or the parameters of a page
 * @param depth 0 to ask the pipeline itself, or n to check that the pipeline n levels below has emitted its changes
 */
record PeerRequest(RequestKind kind, String pipeline, Value input, int depth) {
    enum RequestKind {
        QUERY,
        LATEST,
        ROWS,
        GAPS,
        HISTORY
    }

    PeerRequest deeper() {
        return new PeerRequest(kind, pipeline, input, depth + 1);
    }

    Query query(ServiceSettings settings) {
        return QueryFile.parse("query", input.text(), QueryFile.schemaOf(settings.pipeline(pipeline)));
    }

    Question<Page> page(ServiceSettings settings) {
        if (kind == RequestKind.QUERY) {
            Query query = query(settings);
            Selector selector = query.selector();
            for (int level = 0; level < depth; level++) {
                selector = selector.below(QueryFile.schemaOf(
                        Objects.requireNonNull(settings.below(selector.schema().pipeline()))));
            }
            return Question.allSent(selector, query);
        }
        return new PageParameters(QueryFile.schemaOf(settings.pipeline(pipeline)), kind, (Fields) input).question();
    }

    Question<?> question(ServiceSettings settings) {
        return kind == RequestKind.QUERY && depth == 0 ? Question.figures(query(settings)) : page(settings);
    }

    Encoder write(Encoder out) {
        return out.count(kind.ordinal()).text(pipeline).value(input).count(depth);
    }

    static PeerRequest read(Decoder in) {
        RequestKind kind = RequestKind.values()[in.below(RequestKind.values().length)];
        return new PeerRequest(kind, in.text(), kind == RequestKind.QUERY ? in.value() : in.fields(), in.integer());
    }
}
