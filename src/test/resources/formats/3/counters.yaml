pipelines:
  - name: counters
    input: {topic: in, key: id, time: ts}
    window: {size: 10m}
    cycles: {field: v, drift: 2m}
    aggregates: {produced: increase(v), restarts: resets(v), faults: glitches(v), wrapped: "increase(w, 1000)"}
    output: {topic: out}
