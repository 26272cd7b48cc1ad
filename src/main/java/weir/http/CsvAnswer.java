package weir.http;

import io.javalin.http.Context;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.jetty.http.QuotedQualityCSV;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.query.Unavailable;
import weir.value.Fields;
import weir.value.UserError;

/** Rows as CSV, just as {@code --format csv} prints them. Nothing is sent before the last row, so an error keeps its status. */
final class CsvAnswer implements AutoCloseable {
    static final int MOST_ROWS = 100_000;

    /** As the rows would weigh on the heap. They wait in a far smaller form, and on disk if need be. */
    private static final long MOST_WEIGHT = 256 << 20;

    private static final String CSV = "text/csv";

    private final Context request;
    private final RowWriter out;
    private int rows;
    private long weight;

    CsvAnswer(Context request) {
        this.request = request;
        out = PrintFormat.CSV.writer(request.outputStream(), false);
    }

    /** Whether the request's {@code Accept} header ranks CSV above JSON. Grafana sends {@code text/csv; charset=utf-8}. */
    static boolean isPreferredBy(Context request) {
        QuotedQualityCSV accepted = new QuotedQualityCSV();
        accepted.addValue(Objects.requireNonNullElse(request.header("Accept"), ""));
        return accepted.getValues().stream()
                .map(type -> type.split(";", 2)[0].strip().toLowerCase(Locale.ROOT))
                .filter(type -> type.equals(CSV) || type.equals("application/json"))
                .findFirst()
                .filter(CSV::equals)
                .isPresent();
    }

    void add(Fields row) {
        weight += row.weight();
        if (++rows > MOST_ROWS || weight > MOST_WEIGHT) {
            throw new UserError("there are too many rows for one CSV (at most " + MOST_ROWS
                    + ", and fewer if they are large): ask for fewer series or a shorter range, or give a limit");
        }
        out.write(row);
    }

    /** @param columns the header if there is no row, since CSV readers refuse an empty text */
    void send(List<String> columns) {
        request.contentType(CSV + "; charset=utf-8");
        if (rows == 0) {
            out.declare(columns);
        }
        try {
            out.finish();
        } catch (UncheckedIOException e) {
            // The client has gone, which is no fault in weir.
            throw new Unavailable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        out.close();
    }
}
