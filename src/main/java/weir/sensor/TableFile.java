package weir.sensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    static final int MAX_PROBLEMS = 50;

    /** Any other cell is taken as it is written, so that a device 007 is not 7. */
    private static final List<String> NUMBERS =
            List.of("divider", "multiplier", "units_type", "group_type", "bit_index", "min", "max");

    private final String name;
    private final CatalogTable table;
    private final List<String> known;
    private final List<String> problems = new ArrayList<>();
    private final Set<String> seenColumns = new HashSet<>();
    private long rows;

    private TableFile(String name, CatalogTable table) {
        this.name = name;
        this.table = table;
        known = Stream.concat(table.required.stream(), table.optional.stream()).toList();
    }

    /**
     * Returns the number of rows.
     *
     * @throws UserError with each problem on a line, as {@code file:line: cause}
     */
    static long read(Path file, CatalogTable table) {
        TableFile reader = new TableFile(file.toString(), table);
        try (InputStream in = Files.newInputStream(file)) {
            if (reader.name.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml")) {
                new YamlRows(reader.name, in, (line, row) -> reader.add(line, "", row)).read();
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
            throw new UserError(String.join("\n", reader.problems));
        }
        return reader.rows;
    }

    private void readEntries(InputStream in) {
        List<String> named =
                Stream.concat(known.stream(), Parameters.NAMES.stream()).toList();
        List<String> text =
                named.stream().filter(column -> !NUMBERS.contains(column)).toList();
        Columns columns = new Columns(paths(table.required), paths(named), paths(text), List.of(), false, null);
        List<String> warnings = new ArrayList<>();
        Entries entries;
        try {
            entries = Entries.open(name, in, columns, warnings::add);
        } catch (UserError e) {
            throw new UserError(withoutInputSettings(String.valueOf(e.getMessage())));
        }
        if (!warnings.isEmpty()) {
            throw new UserError(warnings.get(0));
        }
        for (FileEntry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof FileEntry.Broken broken) {
                problem(entry.line(), withoutInputSettings(broken.detail()));
            } else if (entry instanceof FileEntry.JsonBytes json) {
                addJson(json);
            } else if (entry instanceof FileEntry.TableRow row && row.doubt() != null) {
                problem(entry.line(), withoutInputSettings(row.doubt()));
            } else if (entry instanceof FileEntry.TableRow row) {
                add(entry.line(), "", row.fields());
            }
        }
    }

    /** The settings under {@code input} do not apply to a catalog, so advice to use them is dropped. */
    private static String withoutInputSettings(String message) {
        return message.replace(". If it has no header, name its columns with input.columns", "")
                .replace(Entries.DECIMAL_SETTING, "")
                .replace(Entries.ENCODING_SETTING, "");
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
                && table.required.stream()
                        .allMatch(column -> CatalogRow.member(object, column).isNull())) {
            List<Value> lists = IntStream.range(0, object.size())
                    .filter(at -> !known.contains(object.name(at)))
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
            CatalogRow cells = CatalogRow.of(row);
            checkColumns(cells);
            table.add(cells);
        } catch (UserError e) {
            problem(line, place + e.getMessage());
        }
    }

    /** Checks only rows that bring a new column name, so that a misspelt one is reported once. */
    private void checkColumns(CatalogRow row) {
        boolean hasNewName = false;
        for (int at = 0; at < row.fields().size(); at++) {
            hasNewName |= seenColumns.add(row.fields().name(at));
        }
        if (hasNewName) {
            Spelling.check(row, known, "column");
        }
    }

    private void finish() {
        if (!problems.isEmpty()) {
            return;
        }
        try {
            table.finish();
            for (String column : table.required) {
                if (rows > 0 && !seenColumns.contains(column)) {
                    throw new UserError("no row has the column " + Wording.quote(column));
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
