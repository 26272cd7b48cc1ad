package weir.reference;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weir.json.Json;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Reads a CSV, JSON or YAML file into a table, and gathers all that is wrong with it. */
final class TableFile {
    private static final int MAX_PROBLEMS = 50;

    /** The settings under {@code input} do not apply to a table, so advice to use them is dropped. */
    private static final Pattern INPUT_ADVICE = Pattern.compile(String.join(
            "|",
            Pattern.quote(". If it has no header, name its columns with input.columns"),
            Pattern.quote(Entries.DECIMAL_SETTING),
            Pattern.quote(Entries.ENCODING_SETTING)));

    private final String name;
    private final TableContent table;
    private final ColumnNames columns;
    private final List<String> problems = new ArrayList<>();
    private final Set<String> seenColumns = new LinkedHashSet<>();
    private long rows;

    private TableFile(String name, TableContent table) {
        this.name = name;
        this.table = table;
        columns = table.columns();
    }

    /**
     * Returns the number of rows.
     *
     * @throws UserError with each problem on a line, as {@code file:line: cause}
     */
    static long read(Path file, TableContent table) {
        TableFile reader = new TableFile(file.toString(), table);
        try (InputStream in = Files.newInputStream(file)) {
            if (reader.name.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml")) {
                new YamlRows(reader.name, in, reader.columns, (line, row) -> reader.add(line, "", row)).read();
            } else {
                reader.readEntries(in);
            }
            reader.finish();
        } catch (NoSuchFileException e) {
            reader.problems.add(file + ": there is no such file");
        } catch (AccessDeniedException e) {
            reader.problems.add(file + ": there is no permission to read it");
        } catch (IOException e) {
            reader.problems.add(file + ": it cannot be read: " + e.getMessage());
        } catch (UserError e) {
            reader.problems.add(String.valueOf(e.getMessage()));
        }
        if (!reader.problems.isEmpty()) {
            throw new UserError(
                    INPUT_ADVICE.matcher(String.join("\n", reader.problems)).replaceAll(""));
        }
        return reader.rows;
    }

    private void readEntries(InputStream in) {
        List<String> text = columns.all.stream()
                .filter(column -> !columns.typed.contains(column))
                .toList();
        Columns wanted = new Columns(paths(columns.required), paths(columns.all), paths(text), List.of(), false, null);
        List<String> warnings = new ArrayList<>();
        Entries entries = Entries.open(name, in, wanted, warnings::add);
        if (!warnings.isEmpty()) {
            throw new UserError(warnings.get(0));
        }
        for (FileEntry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof FileEntry.Broken broken) {
                problem(entry.line(), broken.detail());
            } else if (entry instanceof FileEntry.JsonBytes json) {
                addJson(json);
            } else if (entry instanceof FileEntry.TableRow row && row.doubt() != null) {
                problem(entry.line(), row.doubt());
            } else if (entry instanceof FileEntry.TableRow row) {
                add(entry.line(), "", row.fields());
            }
        }
    }

    private static List<weir.value.Path> paths(List<String> columns) {
        return columns.stream().map(weir.value.Path::of).toList();
    }

    private void addJson(FileEntry.JsonBytes json) {
        try {
            Value value = Json.parse(json.bytes());
            List<Value> inside = rowsIn(value);
            for (int at = 0; at < inside.size(); at++) {
                add(json.line(), inside.get(at) == value ? "" : "row " + (at + 1) + ": ", inside.get(at));
            }
        } catch (Json.Unreadable e) {
            problem(json.line(), e.getMessage());
        }
    }

    /** The value is a row, a list of rows, or an object whose only list holds the rows, as APIs return them. */
    private List<Value> rowsIn(Value value) {
        if (value instanceof Fields object
                && columns.required.stream()
                        .allMatch(column -> columns.row(object).get(column).isNull())) {
            List<Value> lists = IntStream.range(0, object.size())
                    .filter(at -> !columns.all.contains(object.name(at)))
                    .mapToObj(object::value)
                    .filter(Value.Items.class::isInstance)
                    .toList();
            return lists.size() == 1 ? ((Value.Items) lists.get(0)).items() : List.of(value);
        }
        return value instanceof Value.Items list ? list.items() : List.of(value);
    }

    private void add(long line, String place, Value row) {
        rows++;
        try {
            ReferenceRow cells = columns.row(row);
            checkColumns(cells);
            table.add(cells, line);
        } catch (UserError e) {
            problem(line, place + e.getMessage());
        }
    }

    /** Checks only rows that bring a new column name, so that a misspelt one is reported once. */
    private void checkColumns(ReferenceRow row) {
        boolean hasNewName = false;
        for (int at = 0; at < row.fields().size(); at++) {
            hasNewName |= seenColumns.add(row.fields().name(at));
        }
        if (hasNewName) {
            table.checkSpelling(row);
        }
    }

    private void finish() {
        if (!problems.isEmpty()) {
            return;
        }
        try {
            table.finish();
            for (String column : columns.required) {
                if (rows > 0 && !seenColumns.contains(column)) {
                    throw new UserError(
                            "no row has the column " + Wording.quote(column) + Wording.suggestion(column, seenColumns));
                }
            }
        } catch (UserError e) {
            problems.add(name + ": " + e.getMessage());
        }
    }

    private void problem(long line, String cause) {
        if (problems.size() == MAX_PROBLEMS) {
            throw new UserError(name + ": stopped after " + MAX_PROBLEMS + " problems");
        }
        problems.add(name + ":" + line + ": " + cause.replaceAll("[\\p{Cc}\\v]", " "));
    }
}
