package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.util.List;
import java.util.Objects;
import weir.config.ServiceSettings;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.schema.RowJsonSchema;
import weir.schema.RowSchema;
import weir.value.Fields;
import weir.value.Value;

/** Holds rows against the schema that weir prints for them, so that a column without a type, or with a wrong one, fails a test. */
public final class Typed {
    private static final JsonSchemaFactory VALIDATORS = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);
    private static final SchemaValidatorsConfig WITH_FORMATS =
            SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();

    private Typed() {}

    /** @param rows a null, for a withdrawal, is passed over */
    public static void assertRowsFit(ServiceSettings config, PipelineSettings pipeline, List<Fields> rows) {
        RowSchema schema = new RowSchema(config, pipeline);
        Fields printed = RowJsonSchema.of(schema, false);
        boolean open = schema.notes(false).stream().anyMatch(note -> note.contains("does not name"));
        assertFit(
                open ? printed : closed(printed),
                rows.stream().filter(Objects::nonNull).toList());
    }

    public static void assertKeysFit(ServiceSettings config, PipelineSettings pipeline, List<Row> rows) {
        Fields printed = closed(RowJsonSchema.of(new RowSchema(config, pipeline), true));
        assertFit(
                printed,
                rows.stream()
                        .map(row -> row.identity(pipeline.output().timeStyle()))
                        .toList());
    }

    private static void assertFit(Fields schema, List<Fields> rows) {
        JsonSchema validator = VALIDATORS.getSchema(schema.text(), WITH_FORMATS);
        rows.forEach(row -> assertThat(validator.validate(row.text(), InputFormat.JSON))
                .as("%s in %s", row, schema)
                .isEmpty());
    }

    private static Fields closed(Fields schema) {
        if (!(schema.get("properties") instanceof Fields properties)) {
            return schema;
        }
        Fields.Builder members = new Fields.Builder();
        properties.forEach((name, member) -> members.put(name, closed((Fields) member)));
        return schema.with("properties", members.build()).with("additionalProperties", Value.Bool.FALSE);
    }
}
