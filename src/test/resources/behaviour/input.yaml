- name: each kind of bad message has its reason, and what the filter drops has none
  config: |
    input: {key: id, time: ts, max_ahead: 1h}
    filter: {field: kind, op: ne, value: ping}
  input: |
    {"id":"a","ts":1} trailing
    "text"
    {"id":"","ts":1}
    {"id":{"n":1},"ts":1}
    {"id":"a","ts":null}
    {"id":"a","ts":"2025-02-30"}
    {"id":"a","ts":true}
    {"id":"a","ts":"2026-07-01T01:00:00.000001Z"}
    {"kind":"ping"}
    tombstone a
    {"id":"a","ts":"2026-07-01T01:00:00Z"}
  rejected: malformed malformed no_key no_key no_time bad_time bad_time future
  table: |
    time
    2026-07-01T01:00:00Z

- name: a batch counts its good messages, with one rejection for each reason
  config: "input: {key: id, time: ts}"
  input: '[{"id":"a","ts":1},{"ts":2},{"ts":3},7,{"id":"b","ts":4}]'
  rejected: malformed no_key
  table: |
    id time
    a  1
    b  4

- name: each item sees the message's fields unless it has its own
  config: "input: {key: id, time: ts, each: data.samples}"
  input: |
    {"id":"a","ts":1,"unit":"C","data":{"samples":[{"t":5},{"ts":2,"t":41,"unit":"F"}]}}
    {"id":"a","ts":3,"data":{"samples":[]}}
    {"id":"a","ts":4}
  rejected: malformed
  table: |
    time t  unit data
    1    5  C    null
    2    41 F    null

- name: pivot names a value, but never the key or the time
  config: |
    input: {key: id, time: ts, pivot: {name: point, value: reading}, null_values: [-999, "n/a"]}
    window: {size: 1m}
    aggregates: {flow: collect(flow), head: collect(head)}
  input: |
    {"id":"a","ts":1,"point":"flow","reading":4}
    {"id":"a","ts":2,"point":"head","reading":"-999.0"}
    {"id":"a","ts":3,"point":"flow","reading":"n/a"}
    {"id":"a","ts":4,"point":"id","reading":"b"}
  rejected: malformed
  table: |
    id flow head
    a  [4]  []

- name: unpivot makes a record of each member
  config: "input: {key: [id, channel], time: ts, unpivot: {path: inputs, name: channel, value: volts}}"
  input: '{"id":"a","ts":1,"rssi":-70,"inputs":{"ain1":3.3,"ain2":0}}'
  table: |
    channel volts rssi
    ain1    3.3   -70
    ain2    0     -70

- name: a key from a pattern, and a time from two fields in a zone
  config: |
    input:
      key: {line: {path: source, pattern: "^plant/([0-9]+)/"}, part: part}
      time: [day, clock]
      time_format: dd/MM/yyyy HH.mm
      zone: Asia/Kathmandu
  input: |
    {"source":"plant/07/oven","day":"02/01/2025","clock":"06.00"}
    {"source":"office","day":"02/01/2025","clock":"06.00"}
  rejected: no_key
  rows: |
    {"line":"07","part":null,"time":"2025-01-02T00:15:00Z","source":"plant/07/oven"}

- name: a filter knows a key field by its name
  config: |
    input: {key: {plug: {path: topic, pattern: "tele/([^/]+)"}}, time: ts}
    filter: {field: plug, op: eq, value: oven}
  input: |
    {"topic":"tele/oven/SENSOR","ts":1}
    {"topic":"tele/fridge/SENSOR","ts":2}
    {"ts":3}
  table: |
    plug time
    oven 1

- name: a date in a filter is an instant, however it and the row are written
  config: |
    output:
      time_format: epoch_ms
      filter: {field: time, op: in, value: ["1970-01-01T01:00:02+01:00"]}
  input: |
    {"id":"a","ts":1}
    {"id":"a","ts":2}
  rows: |
    {"id":"a","time":2000}

- name: a pattern reads 24:00 as the end of a day that exists
  config: "input: {key: id, time: ts, time_format: 'dd.MM.yyyy HH:mm', zone: Europe/Berlin}"
  input: |
    {"id":"a","ts":"30.04.2026 24:00"}
    {"id":"a","ts":"31.04.2026 24:00"}
    {"id":"a","ts":"30.04.2026 24:15"}
  rejected: bad_time bad_time
  table: |
    time
    2026-04-30T22:00:00Z

- name: a pattern without a day gives the start of the month
  config: "input: {key: id, time: ts, time_format: MM/yyyy, interval: 1mo}"
  input: '{"id":"a","ts":"02/2026"}'
  table: |
    window_start         window_end
    2026-02-01T00:00:00Z 2026-03-01T00:00:00Z

- name: seconds may have a decimal comma, and a dot unpivots the whole message
  config: "input: {key: meter, time: ts, unpivot: {path: ., name: meter, value: v}}"
  input: '{"ts":"1,5","east":4}'
  rows: |
    {"meter":"east","time":"1970-01-01T00:00:01.500Z","v":4}
