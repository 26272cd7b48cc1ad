/** An embedded broker and a simulated fleet, for {@code weir demo} and {@code weir broker}. */
package weir.demo;
