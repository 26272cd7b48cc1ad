package weir.registry;

import weir.value.UserError;

/** The registry has answered, and will not take a schema or has none that can be used. Asking again gives the same. */
public final class RegistryRefusal extends UserError {
    RegistryRefusal(String message) {
        super(message);
    }
}
