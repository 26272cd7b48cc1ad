- name: drop keeps the first reading of each field
  config: |
    input: {key: id, time: ts, duplicates: drop}
    window: {size: 1m}
    aggregates: {n: count(), t: collect(env.t), h: collect(env.h)}
  input: &repeated |
    {"id":"a","ts":1,"env":{"t":20}}
    {"id":"a","ts":1,"env":{"t":21,"h":40}}
    {"id":"a","ts":1,"env":{"h":41,"t":null}}
    {"id":"a","ts":2,"env":{"t":20}}
  table: |
    n t       h
    3 [20,20] [40]

- name: replace keeps the last
  config: |
    input: {key: id, time: ts, duplicates: replace}
    window: {size: 1m}
    aggregates: {n: count(), t: collect(env.t), h: collect(env.h)}
  input: *repeated
  table: |
    n t       h
    3 [21,20] [41]

- name: drop without a window passes on only what is new
  config: "input: {key: id, time: ts, duplicates: drop}"
  input: *repeated
  table: |
    time env
    1    {"t":20}
    1    {"h":40}
    2    {"t":20}

- name: without a window, a record with a span is a row with revisions
  config: "input: {key: id, time: ts, interval: 15m}"
  stream: true
  input: |
    {"id":"m","ts":0,"kwh":4}
    {"id":"m","ts":900,"kwh":5}
    {"id":"m","ts":0,"kwh":4}
    {"id":"m","ts":0,"kwh":6}
    tombstone {"id":"m","ts":900}
    tombstone {"id":"m","ts":1800}
    tombstone unknown
    {"id":"m","ts":900,"kwh":5}
  table: |
    window_start window_end revision kwh
    0            900        0        4
    900          1800       0        5
    0            900        1        6
    withdrawn
    900          1800       1        5

- name: a span belongs to the window of its start, and overlaps are covered once
  config: |
    input: {key: id, time: ts, end: until}
    window: {size: 1h}
    aggregates: {total: sum(kwh)}
  input: |
    {"id":"m","ts":0,"until":600,"kwh":1}
    {"id":"m","ts":0,"until":900,"kwh":2}
    {"id":"m","ts":3500,"until":3700,"kwh":4}
    {"id":"m","ts":50,"until":50,"kwh":8}
    {"id":"m","ts":50,"kwh":8}
    {"id":"m","ts":7200,"until":7300,"kwh":16}
    tombstone {"id":"m","ts":7200,"until":7300}
  rejected: bad_time no_time
  table: |
    window_start total covered
    0            7     1000

- name: a withdrawn record does not take the derived value of its time with it
  config: |
    input: {key: id, time: ts, end: until}
    merge: {fields: [volts, amps]}
    derive: {watts: volts * amps}
    window: {size: 1h}
    aggregates: {all: count(watts)}
  input: |
    {"id":"m","ts":0,"until":60,"volts":12,"amps":2}
    tombstone {"id":"m","ts":0,"until":30}
  table: |
    all
    1

- name: hourly records that mark their end, through the hour that repeats
  config: "input: {key: id, time: ts, interval: 1h, time_marks: end, zone: America/New_York}"
  input: |
    {"id":"m","ts":"2025-11-02 01:00","kwh":1}
    {"id":"m","ts":"2025-11-02 02:00","kwh":2}
    {"id":"m","ts":"2025-11-02 02:00","kwh":3}
    {"id":"m","ts":"2025-11-02 03:00","kwh":4}
  table: &night |
    window_start         window_end           kwh
    2025-11-02T04:00:00Z 2025-11-02T05:00:00Z 1
    2025-11-02T05:00:00Z 2025-11-02T06:00:00Z 2
    2025-11-02T06:00:00Z 2025-11-02T07:00:00Z 3
    2025-11-02T07:00:00Z 2025-11-02T08:00:00Z 4

- name: that night sent twice replaces itself
  config: "input: {key: id, time: ts, interval: 1h, zone: America/New_York}"
  input: |
    {"id":"m","ts":"2025-11-02 00:00","kwh":9}
    {"id":"m","ts":"2025-11-02 01:00","kwh":9}
    {"id":"m","ts":"2025-11-02 01:00","kwh":9}
    {"id":"m","ts":"2025-11-02 02:00","kwh":9}
    {"id":"m","ts":"2025-11-02 00:00","kwh":1}
    {"id":"m","ts":"2025-11-02 01:00","kwh":2}
    {"id":"m","ts":"2025-11-02 01:00","kwh":3}
    {"id":"m","ts":"2025-11-02 02:00","kwh":4}
  table: *night

- name: a revision and a withdrawal at the bottom reach the top, whatever the output below shows
  config: |
    pipelines:
      - name: minutes
        input: {key: id, time: ts, interval: 30s}
        window: {size: 1m, grace: 0s}
        aggregates: {kwh: sum(kwh)}
        output: {filter: {field: kwh, op: gt, value: 1000}, rename: {kwh: energy}}
      - name: hours
        input: {pipeline: minutes}
        window: {size: 1h, grace: 0s}
        aggregates: {kwh: sum(kwh)}
      - name: halves
        input: {pipeline: hours}
        window: {size: 2h, grace: 0s}
        aggregates: {kwh: sum(kwh)}
  stream: true
  input: |
    {"id":"m","ts":0,"kwh":1}
    {"id":"m","ts":3600,"kwh":2}
    {"id":"m","ts":7200,"kwh":10}
    {"id":"m","ts":10800,"kwh":10}
    {"id":"m","ts":10860,"kwh":10}
    {"id":"m","ts":0,"kwh":5}
    tombstone {"id":"m","ts":3600}
  table: |
    window_start revision kwh covered
    0            0        3   60
    0            1        5   30
    7200         0        30  90

- name: a revised row that changes its group, or fails the filter, leaves the roll-up that it was in
  config: |
    pipelines:
      - name: minutes
        input: {key: id, time: ts}
        window: {size: 1m, grace: 0s}
        aggregates: {line: last(line), made: sum(made)}
      - name: lines
        input: {pipeline: minutes, key: line}
        filter: {field: made, op: gt, value: 0}
        window: {size: 1h}
        aggregates: {made: sum(made)}
  stream: true
  input: |
    {"id":"a","ts":0,"line":"east","made":1}
    {"id":"b","ts":0,"line":"east","made":2}
    {"id":"c","ts":0,"line":"east","made":4}
    {"id":"b","ts":60,"line":"east"}
    {"id":"c","ts":60,"line":"east"}
    {"id":"b","ts":5,"line":"west"}
    {"id":"c","ts":5,"made":-4}
  table: |
    line made
    east 1
    west 2

- name: under drop a tombstone still withdraws, and the first record after it stays
  config: "input: {key: id, time: ts, interval: 15m, duplicates: drop}"
  input: &withdrawn |
    {"id":"m","ts":0,"kwh":1}
    {"id":"m","ts":900,"kwh":2}
    tombstone {"id":"m","ts":0}
    tombstone {"id":"m","ts":900}
    {"id":"m","ts":900,"kwh":4}
    {"id":"m","ts":900,"kwh":8}
  table: |
    window_start kwh
    900          4

- name: under drop a tombstone withdraws from a window too
  config: |
    input: {key: id, time: ts, interval: 15m, duplicates: drop}
    window: {size: 1h}
    aggregates: {total: sum(kwh)}
  input: *withdrawn
  table: |
    total covered
    4     900
