- name: a row has its key, its window, its revision and then its figures
  config: |
    window: {size: 1m}
    aggregates: {litres.total: sum(l), litres.top: max(l)}
  input: |
    {"id":42,"ts":59.999999,"l":3}
    {"id":42,"ts":60,"l":0.5}
  rows: |
    {"id":42,"window_start":"1970-01-01T00:00:00Z","window_end":"1970-01-01T00:01:00Z","revision":0,"litres":{"total":3,"top":3}}
    {"id":42,"window_start":"1970-01-01T00:01:00Z","window_end":"1970-01-01T00:02:00Z","revision":0,"litres":{"total":0.5,"top":0.5}}

- name: the default grace is a tenth of the size, and a record exactly past it sends the window
  config: &litres |
    window: {size: 1m}
    aggregates: {total: sum(l)}
  stream: true
  input: |
    {"id":"tap","ts":10,"l":1}
    {"id":"tap","ts":65.999999,"l":100}
    {"id":"tap","ts":20,"l":2}
    {"id":"tap","ts":66,"l":100}
    {"id":"tap","ts":30,"l":4}
    {"id":"tap","ts":65,"l":100}
    {"id":"tap","ts":40,"l":8}
  table: |
    window_start revision total
    0            0        3
    0            1        15
    60           0        300

- name: a backlog is sent as it goes, without touching the newer window
  config: *litres
  stream: true
  input: |
    {"id":"tap","ts":6000,"l":1}
    {"id":"tap","ts":0,"l":2}
    {"id":"tap","ts":70,"l":4}
    {"id":"tap","ts":80,"l":8}
    {"id":"tap","ts":6001,"l":16}
  table: |
    window_start revision total
    0            0        2
    60           0        12
    6000         0        17

- name: keys are text, and show as numbers only if they always came as such
  config: *litres
  input: |
    {"id":5,"ts":1,"l":1}
    {"id":"5","ts":2,"l":2}
    {"id":"05","ts":3,"l":4}
    {"id":123456789012345678901,"ts":4,"l":8}
  rows: |
    {"id":"05","window_start":"1970-01-01T00:00:00Z","window_end":"1970-01-01T00:01:00Z","revision":0,"total":4}
    {"id":123456789012345678901,"window_start":"1970-01-01T00:00:00Z","window_end":"1970-01-01T00:01:00Z","revision":0,"total":8}
    {"id":"5","window_start":"1970-01-01T00:00:00Z","window_end":"1970-01-01T00:01:00Z","revision":0,"total":3}

- name: a late value revises later windows only as far as it is carried
  config: |
    merge: {fields: [mode, rpm]}
    window: {size: 10s, grace: 0s}
  stream: true
  input: |
    {"id":"fan","ts":0,"mode":"eco"}
    {"id":"fan","ts":10,"rpm":800}
    {"id":"fan","ts":20,"mode":"off"}
    {"id":"fan","ts":30,"rpm":0}
    {"id":"fan","ts":4,"mode":"boost"}
  table: |
    window_start revision mode  rpm
    0            0        eco   null
    10           0        eco   800
    20           0        off   800
    0            1        boost null
    10           1        boost 800
    30           0        off   0

- name: fill gives plain aggregates empty rows while a value is held
  config: |
    hold: 20s
    window: {size: 10s, fill: true}
    aggregates: {n: count(l), total: sum(l), all: collect(l)}
  input: |
    {"id":"tap","ts":0,"l":1}
    {"id":"tap","ts":41,"l":2}
    {"id":"tap","ts":75}
  table: |
    window_start n total all
    0            1 1     [1]
    10           0 null  []
    40           1 2     [2]
    50           0 null  []
    60           0 null  []
    70           0 null  []

- name: output filters on the old names, then keeps fields, then renames them all at once
  config: |
    window: {size: 1m}
    aggregates: {low: min(l), high: max(l), n: count()}
    output:
      filter: {field: n, op: ge, value: 2}
      fields: [window_end, low, high]
      rename: {low: high, high: low, window_end: meta.at}
      time_format: epoch_ms
  input: |
    {"id":"a","ts":1,"l":1}
    {"id":"a","ts":2,"l":9}
    {"id":"b","ts":2,"l":5}
  rows: |
    {"high":1,"low":9,"meta":{"at":60000}}

- name: a key's readings move to the second pass when its local times step back
  config: &berlin |
    input: {key: id, time: ts, zone: Europe/Berlin}
    window: {size: 1h}
    aggregates: {all: collect(l)}
  input: |
    {"id":"a","ts":"2025-10-26 02:10","l":1}
    {"id":"a","ts":"2025-10-26 02:50","l":3}
    {"id":"a","ts":"2025-10-26 02:21","l":2}
    {"id":"a","ts":"2025-10-26 02:20","l":4}
    {"id":"b","ts":"2025-10-26 02:05","l":7}
    {"id":"a","ts":"2025-10-26 02:55","l":5}
    {"id":"a","ts":"2025-10-26 03:00","l":6}
  table: |
    id window_start         all
    a  2025-10-26T00:00:00Z [1,2,3]
    b  2025-10-26T00:00:00Z [7]
    a  2025-10-26T01:00:00Z [4,5]
    a  2025-10-26T02:00:00Z [6]

- name: the next year starts with the first pass again, and a skipped time moves forward
  config: *berlin
  input: |
    {"id":"a","ts":"2024-10-27 02:45","l":1}
    {"id":"a","ts":"2024-10-27 02:00","l":2}
    {"id":"a","ts":"2025-03-30 02:30","l":3}
    {"id":"a","ts":"2025-10-26 02:00","l":4}
  table: |
    window_start         all
    2024-10-27T00:00:00Z [1]
    2024-10-27T01:00:00Z [2]
    2025-03-30T01:00:00Z [3]
    2025-10-26T00:00:00Z [4]
