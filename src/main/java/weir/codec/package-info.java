/** The stored form of values, and the {@link Store} port behind which all state lives. */
package weir.codec;
