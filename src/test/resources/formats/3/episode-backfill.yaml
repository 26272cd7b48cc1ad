pipelines:
  - name: episode-backfill
    input: {topic: in, key: id, time: ts}
    hold: 10s
    window: {while: v % 200 < 100, gap: 5s, grace: 0s, corrections: 20s}
    aggregates: {total: sum(v)}
    output: {topic: out}
