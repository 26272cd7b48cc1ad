pipelines:
  - name: deferred
    input: {topic: in, key: id, time: ts}
    merge: {fields: [v, mode], defaults: {mode: idle}}
    window: {size: 1m}
    aggregates:
      records: count()
      readings: count(v)
      total: sum(v)
      huge: sum(big)
      mean: avg(v)
      weighed: avg(v, n)
      spread: stddev(v)
      low: min(v)
      high: max(mode)
      opening: first(extra)
      closing: last(extra)
      all: collect(n)
      median: percentile(v, 50)
      "means.*": avg(extra.*)
    output: {topic: out}
    archive: {retention: 400d}
