# A utility's meters report their import and export registers about every quarter of an hour, never on the dot. The sample
# has five days, with the change to summer time, a new price, two outages and a meter that moves to another building.
#
#   cd config/utility
#   weir run config.yaml input.csv --format csv                                   # the bill
#   weir run config.yaml input.csv --pipeline quarter-hours
#   weir run config.yaml input.csv --pipeline quarter-hours --query days.yaml
#   weir run config.yaml input.csv --pipeline buildings
#   weir run config.yaml input.csv --pipeline buildings --query months.yaml

x-register: &register
  restarts: false                     # it never counts up from zero, so a lasting fall is a swapped meter
  max_rate: 100/h                     # what the main fuse lets through

pipelines:
  - name: quarter-hours
    input: {topic: registers, key: meter, time: time, zone: Europe/Berlin}
    window:
      size: 15m
      corrections: 35d                # a meter may send what it stored in an outage weeks later
    counters: {import: *register, export: *register}
    aggregates:                       # a step between two readings is shared by the quarter hours that it spans
      import_kwh: increase(import)
      export_kwh: increase(export)
    compute:
      kw: import_kwh * 3600 / window_seconds
      tariff: if(hour($time) >= 22 or hour($time) < 6, 'night', 'day')
      estimated_kwh: if(estimated, import_kwh, 0)
    output: {topic: energy-15m, zone: Europe/Berlin}
    archive: {retention: 400d}

  # Registers are judged by meter in quarter-hours. Only their energy is added up, so a move is no jump.
  - name: buildings
    input: {pipeline: quarter-hours, key: building}
    lookup: {table: meters.csv, match: meter, add: [building], since: valid_from}
    window: {size: 1d, zone: Europe/Berlin}
    aggregates:
      import_kwh: sum(import_kwh)
      export_kwh: sum(export_kwh)
      estimated_kwh: sum(estimated_kwh)
    output: {topic: buildings-1d, zone: Europe/Berlin}
    archive: {retention: 400d}

  # Prices are looked up for quarter hours and not for readings, so those of an outage have one too.
  - name: bills
    input: {pipeline: quarter-hours}
    lookup: {table: prices.csv, match: tariff, add: [import_price, export_price], since: valid_from}
    derive:
      day_kwh: if(tariff == 'day', import_kwh, 0)
      night_kwh: if(tariff == 'night', import_kwh, 0)
      cost: import_kwh * import_price
      credit: export_kwh * export_price
    window: {size: 1mo, zone: Europe/Berlin}
    aggregates:
      day_kwh: sum(day_kwh)
      night_kwh: sum(night_kwh)
      export_kwh: sum(export_kwh)
      peak_kw: max(kw)
      peak_at: time_of_max(kw)
      cost: sum(cost)
      credit: sum(credit)
      estimated_kwh: sum(estimated_kwh)
    compute:
      due_eur: round(cost - credit, 2)
      estimated_percent: round(100 * estimated_kwh / (day_kwh + night_kwh), 1)
      unbilled_hours: (window_seconds - covered) / 3600         # with no energy or no price
      day_kwh: round(day_kwh, 2)                                # after the figures that need every digit
      night_kwh: round(night_kwh, 2)
      import_kwh: day_kwh + night_kwh                           # so that the bill adds up
      export_kwh: round(export_kwh, 2)
      estimated_kwh: round(estimated_kwh, 2)
      peak_kw: round(peak_kw, 2)
    output:
      topic: bills
      zone: Europe/Berlin
      fields: [meter, window_start, import_kwh, day_kwh, night_kwh, export_kwh, peak_kw, peak_at, due_eur,
               estimated_kwh, estimated_percent, unbilled_hours]
      rename: {window_start: month}
    archive: {retention: 3650d}       # the service has the bills at /api/pipelines/bills/rows?format=csv
