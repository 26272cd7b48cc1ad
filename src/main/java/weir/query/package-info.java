/** Figures, pages and the gap guard over rows, as results for each partition that combine. */
package weir.query;
