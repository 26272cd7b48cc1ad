- name: a moving average has a row for each window that holds a reading
  config: |
    window: {size: 30s, every: 10s}
    aggregates: {mean: avg(v), all: collect(v)}
  input: |
    {"id":"A","ts":120,"v":9}
    {"id":"A","ts":100,"v":3}
  table: |
    window_start window_end mean all
    80           110        3.0  [3]
    90           120        3.0  [3]
    100          130        6.0  [3,9]
    110          140        9.0  [9]
    120          150        9.0  [9]

- name: whole numbers are cut at the window's own edges, which alone decide whether it is estimated
  config: |
    counters: {v: {tolerance: 2s}}
    window: {size: 20s, every: 10s}
    aggregates: {grew: increase(v)}
  input: |
    {"id":"A","ts":100,"v":0}
    {"id":"A","ts":120,"v":5}
    {"id":"A","ts":140,"v":10}
  table: |
    window_start grew estimated
    90           2    true
    100          5    false
    110          5    true
    120          5    false
    130          3    true
    140          0    true

- name: a value is held into a window from before it, though the windows between have no row
  config: |
    hold: 1h
    window: {size: 30s, every: 10s, fill: false}
    aggregates: {on: 'duration(v, 1)'}
  input: |
    {"id":"A","ts":100,"v":1}
    {"id":"A","ts":505,"v":0}
  table: |
    window_start on
    80           10
    90           20
    100          30
    480          25
    490          15
    500          5

- name: days follow the zone's clocks, and the offset moves every edge
  config: |
    window: {size: 2d, every: 1d, offset: 6h, zone: Europe/Berlin}
    aggregates: {n: count()}
  input: |
    {"id":"A","ts":"2026-03-28T12:00:00Z"}
  table: |
    window_start         window_end           n
    2026-03-27T05:00:00Z 2026-03-29T04:00:00Z 1
    2026-03-28T05:00:00Z 2026-03-30T04:00:00Z 1

- name: months follow the calendar
  config: |
    window: {size: 3mo, every: 1mo}
    aggregates: {total: sum(v)}
  input: |
    {"id":"A","ts":"2026-01-31T12:00:00Z","v":1}
    {"id":"A","ts":"2026-02-28T12:00:00Z","v":2}
  table: |
    window_start         window_end           total
    2025-11-01T00:00:00Z 2026-02-01T00:00:00Z 1
    2025-12-01T00:00:00Z 2026-03-01T00:00:00Z 3
    2026-01-01T00:00:00Z 2026-04-01T00:00:00Z 3
    2026-02-01T00:00:00Z 2026-05-01T00:00:00Z 2

- name: windows slide over the rows of another pipeline, and a member that falls silent leaves them uncovered
  config: |
    pipelines:
      - name: meters
        input: {key: id, time: ts}
        window: {size: 10s}
        aggregates: {kwh: sum(v)}
      - name: site
        input: {pipeline: meters, key: []}
        window: {size: 20s, every: 10s}
        aggregates: {kwh: sum(kwh)}
  input: |
    {"id":"A","ts":100,"v":1}
    {"id":"B","ts":100,"v":10}
    {"id":"A","ts":110,"v":2}
    {"id":"B","ts":110,"v":20}
    {"id":"A","ts":120,"v":4}
  table: |
    window_start kwh covered
    90           11  10
    100          33  20
    110          26  10
    120          4   0
