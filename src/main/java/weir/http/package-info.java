/** The API, the console's files, and the calls between instances. */
package weir.http;
