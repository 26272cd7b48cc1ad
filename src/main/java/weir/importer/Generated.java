package weir.importer;

import java.util.List;

/**
 * A config or a query that weir wrote for a user.
 *
 * @param notes what that user should check before trusting it
 */
public record Generated(String yaml, List<String> notes) {}
