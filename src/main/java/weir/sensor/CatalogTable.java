package weir.sensor;

import java.util.List;

/** Gathers the rows of one of the catalog's files. */
abstract class CatalogTable {
    /** The columns that the file must have, by which the header of a CSV file is found. */
    final List<String> required;

    final List<String> optional;

    CatalogTable(List<String> required, List<String> optional) {
        this.required = required;
        this.optional = optional;
    }

    /** @throws weir.value.UserError if the row cannot be used */
    abstract void add(CatalogRow row);

    /** @throws weir.value.UserError if the rows make no sense together */
    void finish() {}
}
