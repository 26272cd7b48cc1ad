/** What the writers of configs share. */
package weir.importer;
