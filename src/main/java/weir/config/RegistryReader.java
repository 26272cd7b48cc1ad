package weir.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.registry.RegistrySettings;
import weir.registry.RegistrySettings.Address;
import weir.registry.RegistryTls;
import weir.time.Times;
import weir.value.UserError;

/** Reads the config's {@code registry}. No message from here shows a value. */
public final class RegistryReader {
    /** A task that waits for longer would outlast its transaction. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(20);

    private RegistryReader() {}

    /**
     * Null if there is none.
     *
     * @param opensFiles whether to try the certificates, which a config from the console must never cause
     */
    static @Nullable RegistrySettings read(Setting setting, boolean opensFiles) {
        if (!setting.isWritten()) {
            return null;
        }
        Section registry = setting.section(Sections.REGISTRY);
        List<Address> addresses = addresses(registry.require("url", "it is the address of the schema registry"));
        registry.notBoth("basic_auth", "bearer_token", "a request has only one login; leave one out");
        String token = registry.get("bearer_token").as(RegistryReader::token);
        String login = registry.get("basic_auth").as(RegistryReader::login);
        for (Address address : addresses) {
            login = login == null && token == null ? address.login() : login;
        }
        Path ca = registry.get("ca").file();
        Path keystore = registry.get("keystore").file();
        String password = registry.get("keystore_password").as(RegistryReader::withoutLineEnd);
        if (opensFiles && ca != null) {
            registry.get("ca").attempt(() -> RegistryTls.trust(ca));
        }
        if (opensFiles && keystore != null) {
            registry.get("keystore").attempt(() -> RegistryTls.keys(keystore, password));
        }
        Duration timeout = registry.get("timeout").or(RegistrySettings.DEFAULT_TIMEOUT, RegistryReader::timeout);
        return addresses.isEmpty()
                ? null
                : new RegistrySettings(
                        addresses.stream().map(Address::url).toList(), login, token, ca, keystore, password, timeout);
    }

    /** For a command without a config. An empty login or token is none. */
    public static RegistrySettings of(String url, @Nullable String login, @Nullable String token) {
        Address address = Address.parse(url);
        String basic = login == null || login.isEmpty() ? address.login() : login(login);
        String bearer = basic != null || token == null || token.isEmpty() ? null : token(token);
        return new RegistrySettings(
                List.of(address.url()), basic, bearer, null, null, null, RegistrySettings.DEFAULT_TIMEOUT);
    }

    /** A list, or one text with commas, as Confluent's clients take it. */
    private static List<Address> addresses(Setting url) {
        List<Address> addresses = new ArrayList<>();
        for (Setting item : url.isList() ? url.someItems("it needs an address") : List.of(url)) {
            addresses.addAll(item.or(
                    List.of(),
                    text -> Stream.of(text.split("(?i),\\s*(?=https?://)"))
                            .map(Address::parse)
                            .toList()));
        }
        return addresses;
    }

    private static String login(String text) {
        if (text.indexOf(':') < 0) {
            throw new UserError("it must be a user and a password with a colon between them");
        }
        return withoutLineEnd(text);
    }

    private static String token(String text) {
        if (!text.strip().matches("\\p{Graph}+")) {
            throw new UserError("it travels in a header, so it may have only ASCII letters, digits and punctuation");
        }
        return text.strip();
    }

    /** A secret that comes from a file tends to end in a line break. */
    private static String withoutLineEnd(String text) {
        return text.replaceFirst("\\R\\z", "");
    }

    private static Duration timeout(String text) {
        Duration timeout = Duration.ofMillis(Scalars.positiveLength(text).longest() / Times.MILLISECOND);
        if (timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new UserError("it must be from 1ms to " + LONGEST_TIMEOUT.toSeconds() + "s");
        }
        return timeout;
    }
}
