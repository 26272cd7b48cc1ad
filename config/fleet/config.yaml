# Trips, idling, refuels, thefts and silent trackers. A tracker reports each minute and at each turn of the key while the
# ignition is on, and every five minutes while it is off.
#
# The sample is a morning of two trucks, in the order in which it was received. The fuel sloshes by up to 9 litres while a
# truck moves. Truck-1 stalls, passes a long tunnel, refuels, and ends in a garage without GPS or network. Truck-2 idles in
# the yard, uploads half an hour late from a valley, has fuel siphoned off, and later loses more while its tracker is unplugged.
#
#   weir run config/fleet/config.yaml config/fleet/input.csv --pipeline trips --format table
#   weir run config/fleet/config.yaml config/fleet/input.csv --pipeline trips --query '{aggregates: [sum(km), sum(litres)], group_by: truck}'

x-trackers: &trackers
  topic: trackers
  key: truck
  time: time
  duplicates: drop      # a tracker sends again what the server has not acknowledged
  null_values: [-1]     # the level probe has no reading

# How far the level has moved while the truck stood with its engine off. At any other time it sloshes.
x-level-step: &level-step
  step: if(ignition == 0 and prev(ignition) == 0 and odometer == prev(odometer), level - prev(level), 0)

pipelines:
  # From moving off until the ignition is off. A red light, a tunnel or a stall does not end it.
  - name: trips
    input: *trackers
    hold: 12m
    window: {while: ignition == 1 and speed >= 5, until: ignition == 0, gap: 3m}
    aggregates:
      km: increase(odometer)
      litres: increase(fuel_used)
      top_speed: max(speed)
    compute:
      minutes: round(window_seconds / 60, 1)
      km: round(km, 1)
      litres: round(litres, 2)
      l_per_100km: round(100 * litres / km, 1)
    output: {topic: trips}
    archive: {retention: 400d}

  # Without satellites the tracker says that the speed is 0, so a tunnel would pass for idling.
  - name: idling
    input: *trackers
    hold: 3m
    window: {while: ignition == 1 and speed < 5 and satellites >= 4, for: 5m}
    aggregates: {litres: increase(fuel_used), lat: first(lat), lon: first(lon)}
    compute:
      minutes: round(window_seconds / 60, 1)
      litres: round(litres, 2)
    output: {topic: idling}

  # Either starts with the first reading that shows it. The long hold lets prev reach across a tracker that was unplugged.
  - name: refuels
    input: *trackers
    hold: 1d
    derive: *level-step
    window: {while: step > 3, gap: 6m}
    aggregates: {litres: sum(step), lat: first(lat), lon: first(lon)}
    compute: {litres: round(litres)}
    output: {topic: refuels}

  - name: thefts
    input: *trackers
    hold: 1d
    derive: *level-step
    window: {while: step < -3, gap: 6m}
    aggregates: {litres: sum(step), lat: first(lat), lon: first(lon)}
    compute: {litres: round(-litres)}
    output: {topic: thefts}

  # A backlog that shows the tracker to have been alive withdraws the event.
  - name: silences
    input:
      topic: trackers
      key: truck
      time: time
      null_values: [0]  # without a fix it reports the position 0, 0, and the last true one must stay
    merge: {fields: [lat, lon]}
    window: {silent: 15m}
    output: {topic: silent-trackers}
