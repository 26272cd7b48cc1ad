package weir.file.print;

import java.util.Locale;

/** Escapes the characters with which users' text could control a terminal. */
final class ControlCharacters {
    private ControlCharacters() {}

    /** With control characters, and those that reorder a line, spelt as in JSON. */
    static String escaped(String text) {
        return escaped(text, "");
    }

    /** @param spared control characters that stay as they are */
    static String escaped(String text, String spared) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (!isControl(next) || spared.indexOf(next) >= 0) {
                shown.append(next);
            } else if (next == '\n' || next == '\t') {
                shown.append(next == '\n' ? "\\n" : "\\t");
            } else {
                shown.append(String.format(Locale.ROOT, "\\u%04X", (int) next));
            }
        }
        return shown.toString();
    }

    private static boolean isControl(char next) {
        return Character.isISOControl(next) || (next >= 0x2028 && next <= 0x202E) || (next >= 0x2066 && next <= 0x2069);
    }
}
