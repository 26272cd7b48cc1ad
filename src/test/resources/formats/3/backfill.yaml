pipelines:
  - name: backfill
    input: {topic: in, key: id, time: ts}
    hold: 10s
    window: {size: 10s, grace: 0s, corrections: 20s}
    aggregates: {total: sum(v), mean: time_avg(v), grown: increase(v)}
    output: {topic: out}
