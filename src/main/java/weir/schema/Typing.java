package weir.schema;

import weir.value.ColumnType;

/** A column's type, and how far the rows in JSON can be relied on to have it. */
record Typing(ColumnType type, Basis basis) {
    /** Text can hold any value. */
    static final Typing UNKNOWN = new Typing(ColumnType.TEXT, Basis.UNKNOWN);

    static final Typing ASSUMED_NUMBER = new Typing(ColumnType.NUMBER, Basis.ASSUMED);
    static final Typing LIST = new Typing(ColumnType.JSON, Basis.UNKNOWN);

    enum Basis {
        /** Every row has the type. */
        SETTLED,
        /** The config treats it as a number, but passes it on as the device wrote it. */
        ASSUMED,
        /** A row may have any value there, or has a list. */
        UNKNOWN
    }

    static Typing of(ColumnType type) {
        return new Typing(type, Basis.SETTLED);
    }

    boolean isSettled() {
        return basis == Basis.SETTLED;
    }

    /** Of a column that has now this and now the other. */
    Typing or(Typing other) {
        if (equals(other)) {
            return this;
        }
        if (!type.isNumeric() || !other.type.isNumeric()) {
            return UNKNOWN;
        }
        return isSettled() && other.isSettled() ? of(ColumnType.NUMBER) : ASSUMED_NUMBER;
    }
}
