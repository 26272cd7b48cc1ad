package weir.config;

import org.jspecify.annotations.Nullable;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.value.UserError;
import weir.value.Wording;

/** Reads the config's {@code http}. */
final class HttpReader {
    private HttpReader() {}

    static HttpSettings read(Setting setting) {
        Section http = setting.section(Sections.HTTP);
        return new HttpSettings(
                http.get("host").or(HttpSettings.DEFAULT.host(), HttpReader::host),
                http.get("port").or(HttpSettings.DEFAULT.port(), text -> Scalars.integer(text, 0, 65_535)),
                token(http.get("token")),
                http.get("advertise").as(HttpReader::advertise));
    }

    private static String host(String text) {
        if (!text.matches("[\\w.-]+|\\[?[\\p{XDigit}]*:[\\p{XDigit}]*:[\\w:.%]*]?")) {
            throw new UserError(
                    Wording.quote(text) + " is not a host: give a name or an address, without scheme or port");
        }
        return text;
    }

    /** A secret that comes from a file tends to end in a line break. */
    private static @Nullable String token(Setting setting) {
        String token = setting.as(String::strip);
        if (token != null && !token.matches("\\p{Graph}+")) {
            setting.problem("it travels in a header, so it may have only ASCII letters, digits and punctuation");
        }
        return token;
    }

    private static String advertise(String text) {
        String address = text.replaceFirst("^http://", "").replaceFirst("/$", "");
        if (!address.matches("([\\p{Alnum}.-]+|\\[[\\p{XDigit}:.]+])(:[0-9]+)?")
                || address.matches("(0\\.0\\.0\\.0|\\[::])(:.*)?")) {
            throw new UserError(Wording.quote(text)
                    + " is no address for other instances to call; write it like weir-0.weir:8080 or [fd00::7]:8080");
        }
        if (address.matches(".*:[0-9]+")) {
            Scalars.integer(address.substring(address.lastIndexOf(':') + 1), 1, 65_535);
        }
        return address;
    }
}
