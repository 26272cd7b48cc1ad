/** Keeps the latest value of each field of a key, whatever the order of arrival. */
package weir.merge;
