package weir.importer.init;

import java.util.regex.Pattern;
import weir.value.Value;

/** What a word means that stands where a number could. */
final class Words {
    /** Text such as "12 kW" or "<0.5" is a reading, however badly written. */
    private static final Pattern HOLDS_A_READING = Pattern.compile("[^\\p{L}\\d#]*+\\d");

    private static final Pattern NO_READING = Pattern.compile("(?i)\\P{L}*+|#.*|n[./ ]?[ad]\\.?|k\\. ?a\\.?"
            + "|[-+]?(nan|inf|infinity)|null|nil|none|unknown|unavailable|undefined|missing|invalid|no[ _]?(data|value|reading)"
            + "|not[ _]?(available|connected)|bad.*|.*timeout|comm[ _]?fail");

    private static final Pattern STATE = Pattern.compile("(?i)on|off|true|false|yes|no|open(ed)?|closed?|run(ning)?"
            + "|start(ed|ing|up)?|stop(ped|ping)?|idle|standby|ready|busy|(in)?active|paused?|wait(ing)?|auto|manual|setup"
            + "|maintenance|cleaning|heat(ing)?|cool(ing)?|(dis)?charging|ein|aus");

    private Words() {}

    static boolean isWord(Value value) {
        return value.number() == null
                && value.text().length() <= 30
                && !HOLDS_A_READING.matcher(value.text()).lookingAt();
    }

    /** Whether it says so wherever it stands, as "N/A" does. */
    static boolean meansNoReading(Value value) {
        return isWord(value) && NO_READING.matcher(value.text().strip()).matches();
    }

    /** Whether it is what machines and switches usually say of themselves. */
    static boolean isUsualState(Value value) {
        return isWord(value) && STATE.matcher(value.text().strip()).matches();
    }
}
