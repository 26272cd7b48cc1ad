package weir.pipeline;

/** When an engine sends windows. */
public enum EmitStrategy {
    /** When their key moves past them, or by the wall clock; and forgets them in time. */
    LIVE,
    /** When their key moves past them, or at the end of the input. */
    AS_DUE,
    /** Once each, at the end of the input. */
    AT_END
}
