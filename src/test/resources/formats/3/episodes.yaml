pipelines:
  - name: episodes
    input: {topic: in, key: id, time: ts}
    hold: {default: 1d, on_change: [mode]}
    merge: {fields: [w]}
    window: {while: v > 1, until: v - prev(v) < -5, by: mode, for: 1h, corrections: 20s}
    aggregates: {n: count(), mean: time_avg(v), grown: "increase(w, 1000)"}
    output: {topic: out}
    archive: {retention: 36500d}
