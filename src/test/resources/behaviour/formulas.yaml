- name: three thirds add up to one, and each shows and compares with 15 digits
  config: |
    hold: 1s
    derive: {third: v / 3, whole: third * 3, tenths: v * 0.1 + 0.2, same: tenths == 0.3, none: tenths - 0.3}
    window: {size: 1m}
    aggregates:
      total: sum(third)
      area: integral(third, 1s)
      most: max(third)
      whole: last(whole)
      same: sum(same)
      none: sum(none)
      timed: duration(tenths, 0.3)
  input: |
    {"id":"a","ts":1,"v":1}
    {"id":"a","ts":2,"v":1}
    {"id":"a","ts":3,"v":1}
  table: |
    total area most              whole same none timed
    1.0   1.0  0.333333333333333 1.0   3    0.0  3

- name: a roll-up adds up what the rows show
  config: |
    pipelines:
      - {name: below, input: {key: id, time: ts}, derive: {third: v / 3}, window: {size: 1s}, aggregates: {third: last(third)}}
      - {name: above, input: {pipeline: below}, window: {size: 1m}, aggregates: {total: sum(third)}}
  input: |
    {"id":"a","ts":1,"v":1}
    {"id":"a","ts":2,"v":1}
    {"id":"a","ts":3,"v":1}
  table: |
    total
    0.999999999999999

- name: compute sees the key, the window and earlier entries, and may replace what it reads
  config: |
    input: {key: id, time: ts, zone: Europe/Berlin}
    window: {size: 1d}
    aggregates: {kwh: sum(v), none: sum(w)}
    compute:
      hours: window_seconds / 3600
      kwh: round(kwh, 1)
      power.mean: kwh / hours
      label: if(id == 'a' and weekday($time) == 7 and day(window_end) == 27, 'long', 'usual')
      unknown: none + 1
    output: {zone: Europe/Berlin, filter: {field: hours, op: gt, value: 24}}
  input: |
    {"id":"a","ts":"2025-10-25 12:00","v":1}
    {"id":"a","ts":"2025-10-26 12:00","v":50.04}
  rows: |
    {"id":"a","window_start":"2025-10-26T00:00:00+02:00","window_end":"2025-10-27T00:00:00+01:00","revision":0,"kwh":50.0,"none":null,"hours":25,"power":{"mean":2.0},"label":"long","unknown":null}

- name: compute on records, on spans and in a roll-up that groups by a result
  config: |
    pipelines:
      - name: spans
        input: {key: id, time: ts, interval: 15m}
        compute: {kw: kwh * 3600 / window_seconds, band: "kw > 5 ? 'high' : 'low'"}
      - name: bands
        input: {pipeline: spans, key: band}
        window: {size: 1h}
        aggregates: {kwh: sum(kwh), peak: max(kw)}
        compute: {load: kwh / peak}
      - name: copies
        input: {pipeline: bands}
        compute: {percent: load * 100}
  input: |
    {"id":"a","ts":0,"kwh":1}
    {"id":"a","ts":900,"kwh":2}
    {"id":"a","ts":1800,"kwh":0.5}
    {"id":"a","ts":0,"kwh":4}
  table: |
    band kwh peak percent
    high 6   16   37.5
    low  0.5 2.0  25.0

- name: compute after a merge without a window
  config: |
    merge: {fields: [a, b]}
    compute: {ratio: a / b, at: epoch($time)}
  input: |
    {"id":"a","ts":1,"a":6}
    {"id":"a","ts":2,"b":4}
  table: |
    ratio at
    null  1
    1.5   2

- name: $time is that of the second pass where the hour repeats
  config: |
    input: {key: id, time: ts, zone: Europe/Berlin}
    derive: {minutes: epoch($time) % 86400 / 60, local: hour($time)}
  input: |
    {"id":"a","ts":"2025-10-26 02:50"}
    {"id":"a","ts":"2025-10-26 02:10"}
  rows: |
    {"id":"a","time":"2025-10-26T00:50:00Z","minutes":50,"local":2}
    {"id":"a","time":"2025-10-26T01:10:00Z","minutes":70,"local":2}

- name: invalid_when reads the time and the text of a value
  config: |
    input: {key: id, time: ts, decimal_mark: comma, invalid_when: minute($time) == 1 or number(v) > 1000}
    derive: {n: number(v)}
  input: |
    {"id":"a","ts":0,"v":"1,250 bar"}
    {"id":"a","ts":1,"v":"1.250 bar"}
    {"id":"a","ts":60,"v":"2 bar"}
    {"id":"a","v":"2 bar"}
  rejected: no_time
  table: |
    time n
    0    1.25

- name: a roll-up's derive calls its key by name
  config: |
    pipelines:
      - {name: meters, input: {key: meter, time: ts}, window: {size: 1m}, aggregates: {kwh: sum(v)}}
      - name: sites
        input: {pipeline: meters, key: {site: {path: meter, pattern: '^(.)'}}}
        derive: {cost: "kwh * if(site == 'N', 2, 3)"}
        window: {size: 1h}
        aggregates: {cost: sum(cost)}
  input: |
    {"meter":"N1","ts":0,"v":1}
    {"meter":"N2","ts":0,"v":2}
    {"meter":"S1","ts":0,"v":10}
  table: |
    site cost
    N    6
    S    30

- name: a merged row shows what is derived from its key and its start, and nothing that looks back
  config: |
    input: {key: {device: meta.id}, time: ts}
    merge: {fields: [v]}
    derive: {own: "if(device == 'a' and meta.id == 'a', v + epoch($time), 0)", step: "v - coalesce(prev(v), 0)"}
    window: {size: 1m}
    aggregates: {each: collect(own), steps: collect(step)}
  input: |
    {"meta":{"id":"a"},"ts":61,"v":100}
    {"meta":{"id":"a"},"ts":62,"v":300}
  table: |
    own step each      steps
    360 null [161,362] [100,200]

- name: records of one time have the same previous value, which lasts for exactly its hold and past a bad one
  config: |
    input: {key: id, time: ts, null_values: [-1]}
    hold: 10s
    derive: {before: prev(v), filled: "coalesce(v, prev(v))"}
    window: {size: 1m}
    aggregates: {before: collect(before), v: collect(filled)}
  input: |
    {"id":"a","ts":0,"v":1}
    {"id":"a","ts":0,"v":2}
    {"id":"a","ts":5,"v":-1}
    {"id":"a","ts":10,"v":3}
    {"id":"a","ts":10,"v":4}
    {"id":"a","ts":21,"v":5}
  table: |
    before  v
    [2,2,2] [1,2,2,3,4,5]

- name: a result of prev holds, and can be a counter
  config: |
    hold: 1m
    derive: {rate: (v - prev(v)) / since(v), lagged: prev(v)}
    window: {size: 20s, fill: false}
    aggregates: {area: "integral(rate, 1s)", grown: increase(lagged)}
  input: |
    {"id":"a","ts":30,"v":60}
    {"id":"a","ts":0,"v":0}
    {"id":"a","ts":20,"v":30}
    {"id":"a","ts":10,"v":10}
  table: |
    window_start area grown
    0            10.0 10
    20           50.0 20

- name: one tag names the key and the field, and a filter can read it
  config: |
    input:
      key: {machine: {path: tag, pattern: '^(\w+)\.'}}
      time: ts
      pivot: {name: {path: tag, pattern: '\.([A-Z]\w*)$'}, value: value}
    filter: {field: tag, op: like, value: 'M%'}
    merge: {}
  input: |
    {"tag":"M1.Temp","ts":1,"value":70}
    {"tag":"System._clock","ts":2,"value":1}
    {"tag":"M1._error","ts":2,"value":1}
    {"tag":"M1.State","ts":3,"value":"RUN"}
  rejected: malformed
  rows: |
    {"machine":"M1","time":"1970-01-01T00:00:01Z","Temp":70}
    {"machine":"M1","time":"1970-01-01T00:00:03Z","State":"RUN","Temp":70}

- name: each member is a record or a list of them, unless it holds the time
  config: |
    input: {each: "*", key: {device: $member}, time: ts}
    filter: {field: $member, op: ne, value: skipped}
  input: |
    {"a":[{"t":1},{"ts":2,"t":2}],"ts":1,"b":{"t":3},"c":4,"skipped":{"t":5},"d":{"ts":"never"}}
  rejected: bad_time
  table: |
    device time t    value
    a      1    1    null
    a      2    2    null
    b      1    3    null
    c      1    null 4

- name: members further down share the fields around them, and can name a value
  config: |
    input: {each: data.tags.*, key: id, time: "value[0]", pivot: {name: $member, value: "value[1]"}}
    window: {size: 1m}
    aggregates: {t: sum(t), h: sum(h)}
  input: |
    {"id":"a","data":{"tags":{"t":[[1,2],[2,3]],"h":[[1,40]]}}}
    {"id":"a","data":{}}
  rejected: malformed
  table: |
    t h
    5 40

- name: elements that are no objects are the field value
  config: |
    input: {each: points, key: id, time: ts}
    window: {size: 1m}
    aggregates: {all: collect(value)}
  input: |
    {"id":"a","ts":1,"points":[1,"two",[3,{"x":4}],null,{"value":5}]}
  table: |
    all
    [1,"two",[3,{"x":4}],5]

- name: output.zone also writes the times that formulas and aggregates give, but not those of a device
  config: |
    derive: {at: $time, started: "if(v > 0, prev(at), null)"}
    window: {size: 1h}
    aggregates: {started: last(started), peak_at: time_of_max(v), sent: last(ts)}
    compute: {until: "coalesce(null, window_end)", peak_at: hour(peak_at)}
    output: {zone: "-03:30", fields: [started, peak_at, sent, until]}
  input: |
    {"id":"a","ts":"2026-06-01T08:00:00.250Z","v":0}
    {"id":"a","ts":"2026-06-01T08:10:00Z","v":1}
  rows: |
    {"started":"2026-06-01T04:30:00.250-03:30","peak_at":8,"sent":"2026-06-01T08:10:00Z","until":"2026-06-01T05:30:00-03:30"}
