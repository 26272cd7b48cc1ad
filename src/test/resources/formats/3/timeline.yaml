pipelines:
  - name: timeline
    input: {topic: in, key: id, time: ts, duplicates: replace}
    merge: {fields: [v, n, mode]}
    derive: {power: v * n}
    hold: 30s
    window: {size: 1m}
    aggregates:
      mean: time_avg(v)
      energy: integral(power, 1h)
      running: duration(mode, "running")
      total: sum(v)
    output: {topic: out}
