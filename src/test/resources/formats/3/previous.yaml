pipelines:
  - name: previous
    input: {topic: in, key: {device: id}, time: ts}
    hold: 45s
    derive:
      third: v / 3
      rate: (third - prev(third)) / since(v)
      started: mode == 'running' and prev(mode) != 'running'
      seen: if(since(v) > 0, device, null)
    window: {size: 30s, grace: 0s, zone: Asia/Kolkata}
    aggregates: {total: sum(third), rates: collect(rate), starts: sum(started), by: last(seen)}
    compute: {per_second: total / window_seconds}
    output: {topic: out, zone: Asia/Kolkata}
    archive: {}
