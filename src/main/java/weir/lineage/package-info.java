/** Says what each figure depends on, and whether the configs behind some state agree on that. */
package weir.lineage;
