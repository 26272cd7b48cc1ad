package weir.formats;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.kafka.task.HeapCluster.Item;

/**
 * The topics and stores of a service at one commit. As text, its lines are {@code clock MICROS}, {@code topic PLACE
 * OFFSET KEY VALUE} and {@code store PLACE KEY VALUE}. In keys and values, {@code %0a} is one byte, {@code <600>x} is
 * 600 of the next, and {@code ~} is null.
 */
record Snapshot(long clock, Map<String, NavigableMap<Long, Item>> topics, Map<String, List<Item>> stores) {
    static final Path FOLDER = Path.of("src/test/resources/formats");
    private static final Pattern RUN = Pattern.compile("(?:<(\\d+)>)?(?:%(..)|(.))");
    private static final int SHORTEST_RUN = 32;

    /** The config beside a snapshot's file. */
    static ServiceSettings configOf(Path file) {
        Path yaml = file.resolveSibling(file.getFileName().toString().replace(".txt", ".yaml"));
        return ConfigFile.load(yaml, Map.of(), Purpose.RUN);
    }

    static Snapshot read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        Snapshot snapshot =
                new Snapshot(Long.parseLong(lines.get(0).split(" ", -1)[1]), new TreeMap<>(), new TreeMap<>());
        for (String line : lines.subList(1, lines.size())) {
            String[] words = line.split(" ", -1);
            Item item = new Item(bytes(words[words.length - 2]), bytes(words[words.length - 1]));
            if (words[0].equals("topic")) {
                snapshot.topics
                        .computeIfAbsent(words[1], first -> new TreeMap<>())
                        .put(Long.parseLong(words[2]), item);
            } else {
                snapshot.stores
                        .computeIfAbsent(words[1], first -> new ArrayList<>())
                        .add(item);
            }
        }
        return snapshot;
    }

    void write(Path file) throws IOException {
        StringBuilder text = new StringBuilder("clock " + clock + "\n");
        topics.forEach((place, log) ->
                log.forEach((offset, item) -> text.append(line("topic " + place + " " + offset, item))));
        stores.forEach((place, items) -> items.forEach(item -> text.append(line("store " + place, item))));
        Files.writeString(file, text);
    }

    private static String line(String start, Item item) {
        return start + " " + text(item.key()) + " " + text(item.value()) + "\n";
    }

    private static String text(byte[] bytes) {
        if (bytes == null) {
            return "~";
        }
        StringBuilder text = new StringBuilder();
        for (int start = 0, end = 0; start < bytes.length; start = end) {
            while (end < bytes.length && bytes[end] == bytes[start]) {
                end++;
            }
            int one = bytes[start] & 0xFF;
            String shown = one > ' ' && one < '~' && one != '%' && one != '<'
                    ? Character.toString(one)
                    : "%%%02x".formatted(one);
            text.append(end - start >= SHORTEST_RUN ? "<" + (end - start) + ">" + shown : shown.repeat(end - start));
        }
        return text.toString();
    }

    private static byte[] bytes(String text) {
        if (text.equals("~")) {
            return null;
        }
        StringBuilder bytes = new StringBuilder();
        for (Matcher run = RUN.matcher(text); run.find(); ) {
            String one = run.group(2) == null ? run.group(3) : Character.toString(Integer.parseInt(run.group(2), 16));
            bytes.append(one.repeat(run.group(1) == null ? 1 : Integer.parseInt(run.group(1))));
        }
        return bytes.toString().getBytes(StandardCharsets.ISO_8859_1);
    }
}
