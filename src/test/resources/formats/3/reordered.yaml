pipelines:
  - name: reordered
    input: {topic: in, key: id, time: ts}
    window: {size: 1m}
    aggregates: {used: increase(v), readings: count(), notes: count(note)}
    output: {topic: out}
