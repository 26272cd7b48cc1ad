/** Adds readings up, directly or, where their order matters, through a stored timeline. */
package weir.fold;
