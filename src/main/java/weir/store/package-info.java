/** The {@link Store} port behind which all state lives, and the maps and views that are built on it. */
package weir.store;
