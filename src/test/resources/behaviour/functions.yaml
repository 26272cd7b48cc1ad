- name: numbers come as numbers, text or booleans, and first, last and collect keep them as they came
  config: |
    window: {size: 1m}
    aggregates:
      {rows: count(), n: count(x), sum: Sum(x), avg: average(x), sd: stddev(x), min: minimum(x), max: MAX(x),
       first: first(x), last: last(x), all: collect(x), p: "percentile(x, 100)"}
  input: |
    {"id":"a","ts":3,"x":"7"}
    {"id":"a","ts":1,"x":true}
    {"id":"a","ts":1,"x":4}
    {"id":"a","ts":4,"x":null}
    {"id":"a","ts":60,"x":2.5}
    {"id":"a","ts":120}
  table: |
    rows n sum  avg  sd   min  max  first last all          p
    4    3 12   4.0  3.0  1    7    true  7    [true,4,"7"] 7
    1    1 2.5  2.5  null 2.5  2.5  2.5   2.5  [2.5]        2.5
    1    0 null null null null null null  null []           null

- name: sums lose no digits
  config: |
    window: {size: 1m}
    aggregates: {whole: sum(i), tenths: sum(r), huge: sum(h)}
  input: |
    {"id":"a","ts":1,"i":-9223372036854775808,"r":0.1,"h":1e308}
    {"id":"a","ts":2,"i":-9223372036854775808,"r":1e20,"h":1e308}
    {"id":"a","ts":3,"i":"1","r":-1e20}
  table: |
    whole                 tenths huge
    -18446744073709551615 0.1    null

- name: a weighted average leaves out records without a weight
  config: |
    window: {size: 1m}
    aggregates: {price: "avg(price, litres)"}
  input: |
    {"id":"a","ts":1,"price":2,"litres":30}
    {"id":"a","ts":2,"price":4,"litres":10}
    {"id":"a","ts":3,"price":99}
    {"id":"a","ts":60,"price":5,"litres":0}
  table: |
    price
    2.5
    null

- name: min and max prefer numbers, then instants, then text, then arrays
  config: |
    window: {size: 1m}
    aggregates: {low: min(x), high: max(x)}
  input: |
    {"id":"a","ts":1,"x":"fault"}
    {"id":"a","ts":2,"x":"12"}
    {"id":"a","ts":3,"x":3}
    {"id":"a","ts":4,"x":{"code":1}}
    {"id":"b","ts":1,"x":"2025-05-01T01:00:00+03:00"}
    {"id":"b","ts":2,"x":"2025-04-30T23:00:00Z"}
    {"id":"c","ts":1,"x":"😀"}
    {"id":"c","ts":2,"x":"ｚ"}
    {"id":"d","ts":1,"x":[2,10]}
    {"id":"d","ts":2,"x":[2,9,9]}
  rejected: bad_value
  table: |
    low                  high
    3                    12
    2025-04-30T22:00:00Z 2025-04-30T23:00:00Z
    ｚ                   😀
    [2,9,9]              [2,10]

- name: a bad value is gone for every function, and the rest of its record counts
  config: |
    window: {size: 1m}
    aggregates: {n: count(x), total: sum(x), last: last(x), other: sum(y)}
  input: |
    {"id":"a","ts":1,"x":2,"y":1}
    {"id":"a","ts":2,"x":"open circuit","y":1}
    {"id":"a","ts":3,"x":[1],"y":1}
  rejected: bad_value bad_value
  table: |
    n total last other
    1 2     2    3

- name: wildcards pass over the key, and those of numbers over the time and over text
  config: |
    window: {size: 1m}
    aggregates: {"sum.*": sum(*), "n.*": count(*), "top.*_max": max(env.*), sum.t: max(t)}
    output: {fields: [sum, n, top]}
  input: |
    {"id":1,"ts":1,"t":2,"u":1,"note":"x","gone":null,"env":{"h":4}}
    {"id":1,"ts":2,"t":3,"u":"n/a","env":{"h":6}}
  rows: |
    {"sum":{"u":1,"t":3},"n":{"env":2,"note":1,"t":2,"ts":2,"u":2},"top":{"h_max":6}}

- name: a value counts from its reading to the next, and for no longer than the hold
  config: |
    hold: 40m
    window: {size: 1h}
    aggregates: {mean: time_avg(kw), kwh: "integral(kw, 1h)", busy: "duration(kw, 6)"}
  input: |
    {"id":"a","ts":600,"kw":3}
    {"id":"a","ts":1800,"kw":"6"}
    {"id":"a","ts":10800,"kw":0}
  table: |
    window_start mean kwh busy
    0            4.8  4.0 1800
    3600         6.0  1.0 600
    10800        0.0  0.0 0

- name: a reading on an edge closes the window that ends there
  config: |
    window: {size: 1m}
    aggregates: {used: increase(m), restarts: resets(m), faults: glitches(m)}
  input: |
    {"id":"a","ts":60,"m":530}
    {"id":"a","ts":0,"m":500}
    {"id":"a","ts":20,"m":510}
    {"id":"a","ts":40,"m":520}
    {"id":"a","ts":80,"m":0}
    {"id":"a","ts":100,"m":550}
    {"id":"a","ts":120,"m":560}
    {"id":"a","ts":140,"m":2}
    {"id":"a","ts":160,"m":12}
    {"id":"a","ts":180,"m":22}
  table: |
    window_start used restarts faults
    0            30   0        0
    60           30   0        1
    120          22   1        0
    180          0    0        0

- name: a late reading moves the boundary of two cycles, and a tag has its own period
  config: |
    input: {key: [id, tag], time: ts}
    window: {size: 100s, grace: 0s}
    cycles: {field: m, periods: {slow: 1000s}}
    aggregates: {top: max(m)}
  stream: true
  input: |
    {"id":"a","tag":"fast","ts":10,"m":10}
    {"id":"a","tag":"fast","ts":50,"m":50}
    {"id":"a","tag":"fast","ts":90,"m":90}
    {"id":"a","tag":"fast","ts":105,"m":1}
    {"id":"a","tag":"fast","ts":150,"m":46}
    {"id":"a","tag":"fast","ts":97,"m":0}
    {"id":"a","tag":"slow","ts":150,"m":7}
  table: |
    tag  window_start revision cycle_start cycle_end reset top
    fast 0            0        0           105       true  90
    fast 0            1        0           97        true  90
    fast 100          0        97          200       false 46
    slow 0            0        0           1000      false 7
