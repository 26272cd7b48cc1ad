package weir.sensor;

import java.util.List;

/** Gathers the rows of one of the catalog's files. */
interface CatalogTable {
    /** The columns that the file must have, by which the header of a CSV file is found. */
    List<String> required();

    default List<String> optional() {
        return List.of();
    }

    /** @throws weir.value.UserError if the row cannot be used */
    void add(CatalogRow row);

    /** @throws weir.value.UserError if the rows make no sense together */
    default void finish() {}
}
