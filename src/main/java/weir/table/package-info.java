/** Reads CSV and JSON files, as people save them, into entries. */
package weir.table;
