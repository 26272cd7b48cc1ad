pipelines:
  - name: sliding
    input: {topic: in, key: id, time: ts}
    hold: 1m
    window: {size: 6m, every: 1m, grace: 0s, fill: false}
    aggregates: {n: count(), top: max(v), level: time_avg(v), grown: "increase(w, 1000)"}
    output: {topic: out}
    archive: {}
