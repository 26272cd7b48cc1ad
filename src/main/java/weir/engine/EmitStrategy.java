package weir.engine;

/** When an engine emits windows. */
public enum EmitStrategy {
    /** When their key's time passes their end and grace, or else by the wall clock. They expire in time. */
    LIVE,
    /** When their key's time passes their end and grace, or else at the end of the input. */
    AS_DUE,
    /** Once each, at the end of the input. */
    AT_END
}
