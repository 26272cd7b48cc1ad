package weir.expression;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.json.Json;
import weir.value.UserError;
import weir.value.Wording;

/** The text of an expression, one token at a time. */
final class Tokens {
    /** This also bounds the depth of a chain such as a + a + a, which is computed by recursion. */
    static final int MAX_LENGTH = 4000;

    private static final Pattern NUMBER = Pattern.compile("(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
    private static final List<String> PAIRS = List.of("**", "==", "!=", "<>", "<=", ">=", "&&", "||");

    enum TokenKind {
        NUMBER,
        /** A path, the name of a function or a word such as {@code and}. */
        NAME,
        DOUBLE_QUOTED,
        SINGLE_QUOTED,
        SYMBOL,
        END
    }

    record Token(TokenKind kind, String text, int start) {}

    private final String text;
    private Token next;

    Tokens(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new UserError("an expression has at most " + MAX_LENGTH + " characters; split it into several");
        }
        this.text = text;
        next = read(0);
    }

    Token peek() {
        return next;
    }

    Token take() {
        Token taken = next;
        next = read(taken.start() + taken.text().length());
        return taken;
    }

    /** Takes the next token if it is one of these symbols or words. */
    boolean accept(String... spellings) {
        for (String spelling : spellings) {
            if (next.text().equalsIgnoreCase(spelling)) {
                take();
                return true;
            }
        }
        return false;
    }

    UserError error(int at, String cause) {
        String place = at >= text.length() ? "at the end" : "at character " + (at + 1);
        return new UserError(place + " of " + Wording.quote(text) + ", " + cause);
    }

    /** The text between a token's quotes. */
    String unquoted(Token token) {
        if (token.kind() == TokenKind.SINGLE_QUOTED) {
            return token.text().substring(1, token.text().length() - 1).replaceAll("\\\\(['\\\\])", "$1");
        }
        try {
            return Json.parse(token.text().getBytes(StandardCharsets.UTF_8)).text();
        } catch (Json.Unreadable e) {
            throw error(token.start(), "double quotes follow the rules of JSON text, so a backslash is written twice");
        }
    }

    private Token read(int from) {
        int start = from;
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        if (start == text.length()) {
            return new Token(TokenKind.END, "", start);
        }
        char first = text.charAt(start);
        Matcher number = NUMBER.matcher(text).region(start, text.length());
        if (number.lookingAt()) {
            return token(TokenKind.NUMBER, start, number.end());
        }
        if (first == '"' || first == '\'') {
            return token(first == '"' ? TokenKind.DOUBLE_QUOTED : TokenKind.SINGLE_QUOTED, start, afterQuotes(start));
        }
        if (first == '.' || first == '[' || isInName(text.codePointAt(start))) {
            return token(TokenKind.NAME, start, afterPath(start));
        }
        int end = text.offsetByCodePoints(start, 1);
        boolean pair = end < text.length() && PAIRS.contains(text.substring(start, end + 1));
        return token(TokenKind.SYMBOL, start, pair ? end + 1 : end);
    }

    private Token token(TokenKind kind, int start, int end) {
        return new Token(kind, text.substring(start, end), start);
    }

    private int afterPath(int start) {
        int at = start;
        boolean inBrackets = false;
        while (at < text.length()) {
            int character = text.codePointAt(at);
            if ((character == '"' || character == '\'') && (inBrackets || text.charAt(at - 1) == '.')) {
                at = afterQuotes(at);
            } else if (inBrackets || character == '[' || character == '.' || isInName(character)) {
                inBrackets = character == '[' || (inBrackets && character != ']');
                at += Character.charCount(character);
            } else {
                break;
            }
        }
        return at;
    }

    private int afterQuotes(int start) {
        int at = start + 1;
        while (at < text.length() && text.charAt(at) != text.charAt(start)) {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        if (at >= text.length()) {
            throw error(start, "a quote opens and is never closed");
        }
        return at + 1;
    }

    private static boolean isInName(int character) {
        return character == '$'
                || character == '@'
                || (Character.isUnicodeIdentifierPart(character) && !Character.isIdentifierIgnorable(character));
    }
}
