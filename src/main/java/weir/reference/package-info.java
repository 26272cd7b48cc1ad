/** Reloadable tables of reference data, from a file or a compacted topic: what sensor catalogs and lookups share. */
package weir.reference;
