/** Prints rows as JSON, CSV, Markdown or a table, and notes beside them. */
package weir.file.print;
