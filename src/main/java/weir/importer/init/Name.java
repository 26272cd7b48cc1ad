package weir.importer.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import weir.value.Path;

/** What a field's name says of its role. {@code deviceInfo.devEui} has the words device, info, dev and eui. */
final class Name {
    /** How surely a name tells series apart, from least to most. */
    enum Identity {
        NONE,
        LABEL,
        PART,
        ID,
        DEVICE
    }

    /** Whose clock a time is from, from the furthest from the reading to the nearest. */
    enum Clock {
        RECEIVER,
        UNKNOWN,
        DEVICE
    }

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Set<String> DEVICES = words("device dev meter node mote host hostname asset machine vehicle"
            + " station inverter turbine thing tracker equipment plug client gerät zähler");
    private static final Set<String> SERIALS = words("bn imei mac serial sn vin deveui deviceid meterid nodeid mpan");
    private static final Set<String> IDS = words("id uid uuid guid eui key sensorid");
    private static final Set<String> NUMBERS = words("no nr num number name code");
    private static final Set<String> PARTS = words("sensor probe channel phase register tag tagname metric measurement"
            + " variable parameter point signal series");
    private static final Set<String> LABELS = words("name model site plant building room zone line topic src source");
    private static final Set<String> NOT_DEVICES = words("app application tenant session message msg event correlation"
            + " deduplication request trace gateway gw join profile network version firmware row record entry reading"
            + " packet frame partition transaction");
    private static final Set<String> TIMES =
            words("time timestamp ts t date datetime dt epoch when zeit datum zeitstempel fecha hora heure day utc");
    private static final Set<String> OTHER_TIMES = words("last local updated");
    private static final Set<String> OTHER_EVENTS = words("end until next boot since expires expiry due reset");
    private static final Set<String> RECEIPTS = words("received receive receipt recv rcv rcvd rx arrival arrived ingest"
            + " ingested ingestion enqueued inserted insert imported stored saved created published processed uploaded"
            + " upload updated modified server gateway gw broker cloud kafka empfangen empfang");
    private static final Set<String> ORIGINS =
            words("source measured measurement sampled sample reading read observed recorded captured sensor gps fix");
    private static final Set<String> PAYLOADS = words("payload decoded object data fields values");
    private static final Set<String> ROW_NUMBERS =
            words("row index idx line record entry s sl sr n no nr num number counter");
    private static final Set<String> TRANSPORT = words(
            "fcnt cnt seq seqno seqnum sequence port fport channel version fw qos dr adr"
                    + " crc size partition offset lat latitude lon lng long longitude unnamed confirmed retain retained");
    private static final Set<String> RADIO =
            words("rx tx rxinfo txinfo settings metadata meta hotspots gateways locations properties");
    private static final Set<String> COUNTERS = words(
            "total totalizer cumulative counter count energy kwh wh mwh yield"
                    + " odometer mileage volume litres liters hours pulse pulses meter register index uptime today daily zählerstand");
    private static final Set<String> AMOUNTS = words("kwh wh mwh consumption pulses");
    private static final Set<String> DIRECTIONS =
            words("direction heading course azimuth cog wd wdir winddir winddirection windbearing windrichtung");
    private static final Set<String> WIND_ANGLES = words("dir deg degree degrees angle");
    private static final Set<String> SPREADS = words("std stdev stddev sd sigma accuracy");
    private static final Set<String> VALUES = words("value val v reading wert");
    private static final Set<String> READINGS = words("readings measurements data values samples records metrics items"
            + " results events feeds points sensors channels rows observations telemetry");

    private static final Set<String> TAGS = words("tag tagname metric metricname measurement variable parameter param"
            + " property quantity signal field attribute n type sensortype");

    private final List<String> own;
    private final List<String> above = new ArrayList<>();
    private final boolean internal;

    /** Whether a database or a logger seems to have added it. */
    private final boolean stamped;

    Name(Path path) {
        own = wordsOf(path.lastName());
        for (int depth = 0; depth < path.depth() - 1; depth++) {
            above.addAll(wordsOf(path.name(depth)));
        }
        internal = path.readsEnvelope() || (path.depth() > 1 && path.name(0).startsWith("_"));
        stamped = path.lastName().startsWith("_");
    }

    private static Set<String> words(String list) {
        return Set.of(list.split(" "));
    }

    private static List<String> wordsOf(String name) {
        // The capital in "kWh" starts no word.
        return BETWEEN_WORDS
                .splitAsStream(name.replace("kWh", "Kwh"))
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    private String last() {
        return own.isEmpty() ? "" : own.get(own.size() - 1);
    }

    private static boolean any(List<String> words, Set<String> wanted) {
        return words.stream().anyMatch(wanted::contains);
    }

    boolean isOneOf(String... names) {
        return List.of(names).contains(String.join("", own));
    }

    Identity identity() {
        String last = last();
        if (any(own, NOT_DEVICES)) {
            return Identity.NONE;
        }
        boolean numbered = IDS.contains(last) || NUMBERS.contains(last);
        if (SERIALS.contains(last)
                || DEVICES.contains(last)
                || (numbered && (any(own, DEVICES) || any(own, SERIALS)))) {
            return Identity.DEVICE;
        }
        if (PARTS.contains(last) || (numbered && any(own, PARTS))) {
            return Identity.PART;
        }
        if (any(above, NOT_DEVICES) && !any(above, DEVICES)) {
            return IDS.contains(last) && own.size() == 1 ? Identity.LABEL : Identity.NONE;
        }
        if (IDS.contains(last)) {
            return any(above, DEVICES) ? Identity.DEVICE : Identity.ID;
        }
        return LABELS.contains(last) ? Identity.LABEL : Identity.NONE;
    }

    /** Whether it names something, so that its numbers measure nothing. */
    boolean isId() {
        // "NO" may be nitric oxide, and not short for "number".
        boolean numbered =
                NUMBERS.contains(last()) && (last().equals("no") ? identity() != Identity.NONE : own.size() > 1);
        return numbered || isPermanent();
    }

    /** Whether it is an id or a serial number, which stays when a device is renamed. */
    boolean isPermanent() {
        return IDS.contains(last()) || SERIALS.contains(last());
    }

    boolean isTime() {
        return any(own, TIMES) || (own.size() > 1 && List.of("at", "on").contains(last())) || isOneOf("start");
    }

    /** Whether it is more likely some time other than the reading's. */
    boolean isOtherTime() {
        return any(own, OTHER_TIMES) || isOtherEvent() || internal;
    }

    /** Whether it is the time of something else than a reading or its message. */
    boolean isOtherEvent() {
        return any(own, OTHER_EVENTS);
    }

    Clock clock() {
        if (internal || stamped || any(own, RECEIPTS)) {
            return Clock.RECEIVER;
        }
        if (any(own, ORIGINS) || any(own, DEVICES) || any(above, PAYLOADS)) {
            return Clock.DEVICE;
        }
        return any(above, RADIO) ? Clock.RECEIVER : Clock.UNKNOWN;
    }

    /** Whether it says what it identifies, unlike {@code id} and {@code serial}, which messages have too. */
    boolean namesEquipment() {
        return any(own, DEVICES) || any(own, PARTS) || (SERIALS.contains(last()) && !isOneOf("serial", "sn"));
    }

    boolean mayNumberRows() {
        return own.isEmpty() || ROW_NUMBERS.containsAll(own);
    }

    /** Whether it counts a device's messages, as {@code frame_counter} does. */
    private boolean countsMessages() {
        return any(own, Set.of("frame", "message", "msg", "packet", "uplink", "seq", "sequence"))
                && List.of("counter", "count", "index", "fcnt").contains(last());
    }

    /** Whether it describes how a message travelled, or where from. */
    boolean isTransport() {
        return internal || TRANSPORT.contains(last()) || countsMessages() || isOneOf("devaddr") || any(above, RADIO);
    }

    boolean isReceivers() {
        return any(own, RADIO);
    }

    boolean isReadings() {
        return READINGS.contains(last());
    }

    /** Whether its value says what a message's one reading measures. */
    boolean isTag() {
        return TAGS.contains(String.join("", own));
    }

    boolean mayBeTag() {
        return isOneOf("name", "key", "sensor", "sensorname", "channel", "point");
    }

    boolean isValue() {
        return VALUES.contains(last());
    }

    /** Whether it leaves it to the key to say what is measured. */
    boolean isAnyValue() {
        return isValue() || isOneOf("state");
    }

    boolean isState() {
        return List.of("state", "status", "mode", "zustand").contains(last());
    }

    /** Whether it names a direction on the compass, and not how much one varies. */
    boolean isDirection() {
        boolean ofWind = own.contains("wind") || own.contains("gust") || above.contains("wind");
        // A bearing is also a part of a machine, as in "bearing_temp".
        boolean named = any(own, DIRECTIONS) || last().equals("bearing");
        return (named || (ofWind && any(own, WIND_ANGLES))) && !any(own, SPREADS);
    }

    boolean isCounter() {
        return any(own, COUNTERS);
    }

    boolean isDaily() {
        return any(own, Set.of("daily", "today", "day"));
    }

    boolean isAmount() {
        return any(own, AMOUNTS) && !own.contains("total") && !isDaily();
    }
}
