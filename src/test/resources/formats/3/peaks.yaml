pipelines:
  - name: peaks
    input: {topic: in, key: id, time: ts}
    window: {size: 1m}
    aggregates: {high_at: time_of_max(v), low_at: time_of_min(mode), heading: circular_avg(v)}
    output: {topic: out}
