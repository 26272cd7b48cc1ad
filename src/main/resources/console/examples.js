// What Try starts with.

export const EXAMPLES = new Map([
  ['A late reading', {
    stream: true,
    config: `pipelines:
  - name: climate
    input: {key: device, time: ts}
    merge: {fields: [humidity]}
    window: {size: 1m, grace: 10s}
    aggregates:
      temperature_avg: avg(temperature)
      readings: count(temperature)
`,
    messages: `{"device":"A","ts":"2024-07-01T08:00:05Z","temperature":20}
{"device":"A","ts":"2024-07-01T08:00:20Z","humidity":81}
{"device":"A","ts":"2024-07-01T08:00:45Z","temperature":22}
{"device":"A","ts":"2024-07-01T08:01:15Z","temperature":23}
{"device":"A","ts":"2024-07-01T08:00:30Z","temperature":27}
{"device":"A","ts":"2024-07-01T08:01:40Z","temperature":"E04"}
`,
  }],
  ['A counter that drops out and restarts', {
    config: `pipelines:
  - name: energy
    input: {key: meter, time: ts}
    window: {size: 1h}
    aggregates:
      kwh: increase(total)
      resets: resets(total)
      glitches: glitches(total)
`,
    messages: `{"meter":7,"ts":"2024-07-01T08:00:00Z","total":5000}
{"meter":7,"ts":"2024-07-01T08:15:00Z","total":5010}
{"meter":7,"ts":"2024-07-01T08:30:00Z","total":0}
{"meter":7,"ts":"2024-07-01T08:45:00Z","total":5030}
{"meter":7,"ts":"2024-07-01T09:00:00Z","total":5040}
{"meter":7,"ts":"2024-07-01T09:15:00Z","total":8}
{"meter":7,"ts":"2024-07-01T09:30:00Z","total":18}
{"meter":7,"ts":"2024-07-01T09:45:00Z","total":28}
`,
  }],
  ['Power into energy', {
    config: `pipelines:
  - name: heaters
    input: {key: heater, time: ts}
    derive:
      kw: volts * amps / 1000
    hold: 45m
    window: {size: 1h}
    aggregates:
      kwh: integral(kw, 1h)
      kw_max: max(kw)
`,
    messages: `{"heater":"north","ts":"2024-07-01T08:00:00Z","volts":200,"amps":10}
{"heater":"north","ts":"2024-07-01T08:30:00Z","volts":200,"amps":20}
{"heater":"north","ts":"2024-07-01T09:15:00Z","volts":200,"amps":5}
`,
  }],
]);
