# Overall equipment effectiveness (OEE) by shift, from the tags of an OPC UA server: for each machine, and for each line.
# The sample has a late shift, and a night shift that lasts nine hours because the clocks go back. In it the link to Press2
# is down for half an hour, and the counters of Lathe1 restart. The same tags give the downtimes by reason, and an alarm
# when a press's oil runs hot.
#
#   weir run config/factory/config.yaml config/factory/input.csv --pipeline machines
#   weir run config/factory/config.yaml config/factory/input.csv --pipeline downtimes --format table
#   weir run config/factory/config.yaml config/factory/input.csv

pipelines:
  - name: machines
    input: &tags
      topic: tags
      # One tag, such as ns=2;s=Line1.Press1.State, names the line, the machine and the signal.
      key:
        line: {path: tag, pattern: 's=(\w+)\.'}
        machine: {path: tag, pattern: '\.(\w+)\.'}
      pivot: {name: {path: tag, pattern: '(\w+)$'}, value: value}
      time: time
      invalid_when: quality != 'Good'   # such a value is no reading, and ends the one before it
    # These two tags are sent only when they change. They stand as long as the machine sends anything.
    hold: {default: 150m, on_change: [State, IdealCycle]}
    window: {size: 8h, offset: 6h, zone: Europe/Berlin, fill: false}
    aggregates:
      run_s: duration(State, "RUN")
      break_s: duration(State, "BREAK")
      cycle_s: time_avg(IdealCycle)
      good: increase(GoodCount)
      scrap: increase(ScrapCount)
    compute:
      shift: if(hour($time) == 6, 'early', if(hour($time) == 14, 'late', 'night'))
      planned_s: window_seconds - break_s
      made_s: (good + scrap) * cycle_s  # how long all pieces would have taken at full speed
      good_s: good * cycle_s
      availability: round(run_s / planned_s, 4)
      performance: round(made_s / run_s, 4)
      quality: round(good_s / made_s, 4)
      oee: round(good_s / planned_s, 4)
    output: {topic: oee-machines, zone: Europe/Berlin}

  # One row for each stop and reason. A jam that turns into a repair is two, and a stop without a reason has a null.
  - name: downtimes
    input: *tags
    hold: {default: 150m, on_change: [State, Reason]}
    window: {while: State != 'RUN' and State != 'BREAK', by: [State, Reason]}
    compute: {minutes: window_seconds / 60}
    output: {topic: downtimes, zone: Europe/Berlin}
    archive: {retention: 400d}

  # A stop that lasts over the change of shift counts once, and each shift gets its own part of the time.
  - name: losses
    input: {pipeline: downtimes, key: [line, machine]}
    window: {size: 8h, offset: 6h, zone: Europe/Berlin}
    aggregates:
      stops: count()
      setup_s: duration(State, "SETUP")
      down_s: duration(State, "DOWN")
    output: {topic: losses, zone: Europe/Berlin, fields: [line, machine, window_start, revision, stops, setup_s, down_s]}

  # A peak of one minute raises nothing, and neither does a broken sensor's 850. A dip to 79 does not end the alarm.
  - name: hot-oil
    input: *tags
    hold: {default: 150m, on_change: [OilTemp]}
    window: {while: OilTemp > 80, until: OilTemp < 75, for: 2m}
    aggregates: {peak: max(OilTemp), peak_at: time_of_max(OilTemp)}
    output: {topic: alarms, zone: Europe/Berlin}

  # A line's factors come from its machines' seconds. The mean of their factors would be wrong.
  - name: lines
    input: {pipeline: machines, key: line}
    window: {size: 8h, offset: 6h}
    aggregates:
      shift: last(shift)
      planned_s: sum(planned_s)
      run_s: sum(run_s)
      made_s: sum(made_s)
      good_s: sum(good_s)
    compute:
      availability: round(run_s / planned_s, 4)
      performance: round(made_s / run_s, 4)
      quality: round(good_s / made_s, 4)
      oee: round(good_s / planned_s, 4)
    output: {topic: oee-lines, zone: Europe/Berlin}
