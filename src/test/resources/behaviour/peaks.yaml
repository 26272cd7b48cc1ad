# time_of_max, time_of_min and circular_avg.
- name: the earliest of equal extremes counts, however they are spelt and whenever they arrive
  config: |
    window: {size: 1m}
    aggregates: {high: time_of_max(v), low: time_of_min(v), none: time_of_max(w)}
    output: {time_format: epoch_ms}
  input: |
    {"id":"a","ts":30,"v":9}
    {"id":"a","ts":40,"v":"ERR"}
    {"id":"a","ts":10,"v":9.0}
    {"id":"a","ts":20,"v":"9"}
    {"id":"a","ts":50,"v":"-10.5 kW"}
    {"id":"a","ts":5,"v":-2}
  rows: |
    {"id":"a","window_start":0,"window_end":60000,"revision":0,"high":10000,"low":50000,"none":null}

- name: a wildcard's times have the output's format, and a device's own times stay as they are
  config: |
    window: {size: 1m}
    aggregates: {"peak.*_at": time_of_max(*), peak.booted_at: last(boot)}
    output: {time_format: epoch_ms, fields: [peak], filter: {field: peak.v_at, op: lt, value: "1970-01-01T00:01:00Z"}}
  input: |
    {"id":"a","ts":10,"v":1,"w":2,"boot":"1970-01-01T00:00:01Z"}
    {"id":"a","ts":20,"v":2,"w":1}
    {"id":"a","ts":70,"v":2}
  rows: |
    {"peak":{"v_at":20000,"w_at":10000,"booted_at":"1970-01-01T00:00:01Z"}}

- name: a span is at its peak from its start, and a replaced one no longer counts
  config: |
    input: {key: id, time: ts, interval: 15s, time_marks: end}
    window: {size: 1m}
    aggregates: {high: time_of_max(v)}
    output: {fields: [high]}
  input: |
    {"id":"a","ts":15,"v":9}
    {"id":"a","ts":30,"v":1}
    {"id":"a","ts":60,"v":5}
    {"id":"a","ts":15,"v":2}
  rows: |
    {"high":"1970-01-01T00:00:45Z"}

- name: a roll-up finds the row with the peak, and a time from below stays a time
  config: |
    pipelines:
      - name: minutes
        input: {topic: in, key: id, time: ts}
        window: {size: 1m}
        aggregates: {top: max(v), top_at: time_of_max(v)}
      - name: hours
        input: {pipeline: minutes}
        window: {size: 1h}
        aggregates: {minute: time_of_max(top), latest: last(top_at)}
        output: {time_format: epoch_ms, fields: [minute, latest]}
  input: |
    {"id":"a","ts":10,"v":5}
    {"id":"a","ts":130,"v":6}
    {"id":"a","ts":70,"v":7}
  rows: |
    {"minute":60000,"latest":130000}

- name: directions average around the circle, and give nothing where they cancel
  config: |
    window: {size: 1m}
    aggregates: {wind: circular_avg(v)}
  input: |
    {"id":"a","ts":0,"v":350}
    {"id":"a","ts":1,"v":30}
    {"id":"a","ts":60,"v":359.9}
    {"id":"a","ts":61,"v":0.1}
    {"id":"a","ts":120,"v":-90}
    {"id":"a","ts":121,"v":"900"}
    {"id":"a","ts":180,"v":0.1}
    {"id":"a","ts":181,"v":120.1}
    {"id":"a","ts":182,"v":240.1}
    {"id":"a","ts":240,"v":360}
    {"id":"a","ts":300,"v":"NW"}
    {"id":"a","ts":301,"v":312.7}
  rejected: bad_value
  table: |
    window_start wind
    0            10.0
    60           0.0
    120          225.0
    180          null
    240          0.0
    300          312.7

- name: sliding windows each find their own peak
  config: |
    window: {size: 2m, every: 1m}
    aggregates: {high: time_of_max(v), wind: circular_avg(v)}
    output: {time_format: epoch_ms, fields: [window_end, high, wind]}
  input: |
    {"id":"a","ts":130,"v":30}
    {"id":"a","ts":70,"v":350}
  rows: |
    {"window_end":120000,"high":70000,"wind":350.0}
    {"window_end":180000,"high":70000,"wind":10.0}
    {"window_end":240000,"high":130000,"wind":30.0}

- name: so does an episode
  config: |
    hold: 1m
    window: {while: v > 80}
    aggregates: {high: time_of_max(v)}
    output: {zone: Asia/Tokyo, fields: [high]}
  input: |
    {"id":"a","ts":10,"v":85}
    {"id":"a","ts":20,"v":90}
    {"id":"a","ts":30,"v":90}
    {"id":"a","ts":40,"v":20}
  rows: |
    {"high":"1970-01-01T09:00:20+09:00"}
