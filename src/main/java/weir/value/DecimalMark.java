package weir.value;

/** What stands before the fraction in a table's numbers. */
public enum DecimalMark {
    POINT,
    COMMA
}
