package weir.row;

/** The choices of {@code output.format}. */
public enum OutputFormat {
    JSON,
    AVRO
}
