package weir.config;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Setting;
import weir.plan.PipelineSettings;
import weir.query.Schema;
import weir.row.DeclaredTypes;
import weir.row.Row;
import weir.value.ColumnType;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** Reads a pipeline's {@code output.types}. */
final class TypesReader {
    /** What other systems call the types. */
    private static final Map<String, ColumnType> ELSEWHERE = Map.of(
            "string", ColumnType.TEXT,
            "varchar", ColumnType.TEXT,
            "int", ColumnType.INTEGER,
            "long", ColumnType.INTEGER,
            "bigint", ColumnType.INTEGER,
            "float", ColumnType.DOUBLE,
            "decimal", ColumnType.NUMBER,
            "numeric", ColumnType.NUMBER,
            "bool", ColumnType.BOOLEAN,
            "timestamp", ColumnType.TIME);

    private final Map<Path, ColumnType> types = new LinkedHashMap<>();
    private final List<Located<Path>> columns = new ArrayList<>();

    TypesReader(Setting map) {
        OutputPlaces typed = new OutputPlaces();
        typed.reserve(Path.of(Row.RESCUED), "the row's own " + Row.RESCUED);
        for (Setting member : map.members()) {
            Path column = member.nameAs(name -> Path.parse(name).inRow());
            ColumnType type =
                    member.needs("it needs a type, such as number or text").as(TypesReader::type);
            if (column != null && type != null && typed.claim(column, "the type of " + column, member)) {
                types.put(column, type);
                columns.add(new Located<>(column, member));
            }
        }
    }

    private static ColumnType type(String text) {
        ColumnType meant = ELSEWHERE.get(text.toLowerCase(Locale.ROOT));
        if (meant != null) {
            throw new UserError(Wording.quote(text) + " is written " + meant.label());
        }
        return Scalars.choice(text, ColumnType.values());
    }

    /** Null if there is no entry. */
    @Nullable
    DeclaredTypes read(ZoneId zone) {
        return types.isEmpty() ? null : new DeclaredTypes(Collections.unmodifiableMap(types), zone);
    }

    void check(PipelineSettings pipeline, RowColumns fields) {
        Schema shaped = new Schema(pipeline, fields.listed(), fields::allows);
        List<Path> own = (pipeline.hasWindowedRows()
                        ? Stream.of(Row.WINDOW_START, Row.WINDOW_END, Row.REVISION)
                        : Stream.of(Row.TIME))
                .flatMap(name -> shaped.columnOf(Path.of(name)).stream())
                .toList();
        List<Path> keys = pipeline.keyNames().stream()
                .flatMap(name -> shaped.columnOf(Path.of(name)).stream())
                .toList();
        for (Located<Path> column : columns) {
            Path path = column.value();
            Path renamed = pipeline.output().rename().get(path);
            if (!shaped.mayHave(path)) {
                column.problem("the rows have no column " + Wording.quote(path.toString())
                        + (renamed != null
                                ? "; types apply after rename, so write " + renamed
                                : Hints.nearestOrAll(path.toString(), shaped.columns())));
            } else if (own.stream().anyMatch(path::overlaps)) {
                column.problem("weir sets the type of this column; output.time_format says how times are written");
            } else if (keys.stream()
                    .anyMatch(key -> key.overlaps(path) && !(key.equals(path) && types.get(path) == ColumnType.TEXT))) {
                column.problem("a key field can only be text, since 7 and 007 are two series");
            } else if (shaped.columns().stream()
                            .anyMatch(member -> member.depth() > path.depth() && member.startsWith(path))
                    && types.get(path) != ColumnType.JSON) {
                column.problem("it is an object; give a type to its members, or make it json");
            }
        }
    }
}
