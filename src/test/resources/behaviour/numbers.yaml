- name: computed figures have 15 digits, and values that pass through keep all of theirs
  config: |
    input: {key: id, time: ts}
    hold: 1s
    derive: {tripled: v * 3, chosen: "max(raw, 0)"}
    window: {size: 1m}
    aggregates:
      total: sum(v)
      mean: avg(v)
      spread: stddev(v)
      area: integral(v, 1s)
      computed: first(tripled)
      passed: last(chosen)
      most: max(raw)
      whole: sum(n)
  input: |
    {"id":"a","ts":1,"v":0.1,"raw":0.30000000000000004,"n":1234567890123456789}
    {"id":"a","ts":2,"v":0.2}
  table: |
    total mean spread             area computed passed              most                whole
    0.3   0.15 0.0707106781186548 0.3  0.3      0.30000000000000004 0.30000000000000004 1234567890123456789

- name: texts with a unit rank by their number, also among plain numbers and in a roll-up
  config: |
    pipelines:
      - {name: minutes, input: {key: id, time: ts}, window: {size: 1m}, aggregates: {low: min(v), high: max(v)}}
      - {name: hours, input: {pipeline: minutes}, window: {size: 1h}, aggregates: {low: min(low), high: max(high)}}
  input: |
    {"id":"a","ts":1,"v":"9.5°C"}
    {"id":"a","ts":2,"v":"ERR"}
    {"id":"a","ts":61,"v":"10,5°C"}
    {"id":"a","ts":62,"v":"-2°C"}
    {"id":"a","ts":63,"v":"-11°C"}
    {"id":"b","ts":1,"v":0}
    {"id":"b","ts":2,"v":"1,200m3/h"}
    {"id":"b","ts":3,"v":"950m3/h"}
    {"id":"c","ts":1,"v":"9A1F"}
    {"id":"c","ts":2,"v":"10B7"}
  table: |
    id low   high
    a  -11°C 10,5°C
    b  0     1,200m3/h
    c  10B7  9A1F

- name: decimal_mark reads numeric text, but not keys or null_values
  config: |
    input: {key: id, time: ts, decimal_mark: comma, null_values: ["-99,9", -200.5]}
    filter: {field: p.v, op: lt, value: 5000}
    window: {size: 1m}
    aggregates: {total: sum(p.v), host: last(host)}
  input: |
    {"id":"1,5","ts":1,"p":{"v":"9,5"},"host":"192.168.100.200"}
    {"id":"1,5","ts":2,"p":{"v":"1.000,25"}}
    {"id":"1,5","ts":3,"p":{"v":"2.000"}}
    {"id":"1,5","ts":4,"p":{"v":1.125}}
    {"id":"1,5","ts":5,"p":{"v":"-99,9"}}
    {"id":"1,5","ts":6,"p":{"v":"-200,5"}}
    {"id":"1,5","ts":7,"p":{"v":"5000,5"}}
  table: |
    id  total    host
    1,5 3010.875 192.168.100.200
