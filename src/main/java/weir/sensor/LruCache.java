package weir.sensor;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers the results for the keys last used, so that equal rows share them and old ones never pile up. */
final class LruCache<K, V> {
    private final Map<K, V> results = new LinkedHashMap<>(16, 0.75f, true);
    private final int most;

    LruCache(int most) {
        this.most = most;
    }

    V get(K key, Function<K, V> maker) {
        V result = results.computeIfAbsent(key, maker);
        if (results.size() > most) {
            results.remove(results.keySet().iterator().next());
        }
        return result;
    }
}
