openapi: 3.1.0
info:
  title: weir
  version: "1"
  description: >-
    Any instance answers for all. Everything under /api needs the token if http.token is set, and without one is served
    only on loopback.
security: [{token: []}, {}]
paths:
  /:
    get:
      summary: The console
      security: []
      responses:
        "200": {description: Its page., content: {text/html: {}}}
        "403": {$ref: "#/components/responses/Forbidden"}
  /console/{file}:
    get:
      summary: The console's scripts and styles
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: The file.}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {description: There is no such file.}
  /health/live:
    get:
      summary: Whether the process is alive
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema: {type: object, required: [live], properties: {live: {type: boolean}}}
  /health/ready:
    get:
      summary: Whether every pipeline runs on this instance
      security: []
      responses:
        "200": {$ref: "#/components/responses/Readiness"}
        "503": {$ref: "#/components/responses/Readiness"}
  /health/serving:
    get:
      summary: Whether any pipeline runs on this instance, for a load balancer
      security: []
      responses:
        "200": {$ref: "#/components/responses/Readiness"}
        "503": {$ref: "#/components/responses/Readiness"}
  /metrics:
    get:
      summary: This instance's metrics, for Prometheus
      security: []
      responses:
        "200": {description: The metrics., content: {text/plain: {}}}
        "403": {$ref: "#/components/responses/Forbidden"}
  /api/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: The description., content: {application/yaml: {}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
  /api/pipelines:
    get:
      summary: Each pipeline's stages, columns, health, counts and lag
      responses:
        "200":
          description: The pipelines, in the config's order.
          content:
            application/json:
              schema:
                type: object
                required: [pipelines, instances, unreachable]
                properties:
                  pipelines: {type: array, items: {$ref: "#/components/schemas/Pipeline"}}
                  instances: {type: integer}
                  unreachable: {$ref: "#/components/schemas/Texts", description: Instances whose counts are missing.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
  /api/pipelines/{name}/latest:
    get:
      summary: The newest row of each series
      description: With from or to, only of the series whose newest reading lies in that range.
      parameters:
        - {name: search, in: query, description: "Texts, each of which some key field contains, in any letter case. A key field of this name wins.", schema: {$ref: "#/components/schemas/Texts"}}
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/format"
        - {name: open, in: query, description: "For episodes: only the series that have an open one, or only the others.", schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Rows"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoPipeline"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/pipelines/{name}/rows:
    get:
      summary: The rows that start in a range, by series and then by start
      description: From the archive or, in a pipeline without one, of the windows that can still be corrected.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/format"
      responses:
        "200": {$ref: "#/components/responses/Rows"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoPipeline"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/pipelines/{name}/history:
    get:
      summary: The rows that touch a range as they stand now, by series and then newest first
      description: A row with changes that are not sent yet takes the place of the archived one. Only a null next ends the list.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/format"
      responses:
        "200": {$ref: "#/components/responses/Rows"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoPipeline"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/pipelines/{name}/gaps:
    get:
      summary: The series whose archived rows leave holes in a range
      description: It needs both from and to, and a pipeline whose rows are not episodes.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/page"
        - {name: column, in: query, description: A row gives cover only with a value there., schema: {$ref: "#/components/schemas/Texts"}}
        - {name: expected_interval, in: query, description: The unit in which holes are counted., schema: {type: string}}
      responses:
        "200":
          description: One page of series.
          content:
            application/json:
              schema:
                type: object
                required: [series, next, as_of]
                properties:
                  series: {type: array, items: {$ref: "#/components/schemas/Shortfall"}}
                  next: {$ref: "#/components/schemas/Next"}
                  as_of: {$ref: "#/components/schemas/AsOf"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoPipeline"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/pipelines/{name}/query:
    post:
      summary: Key figures over a range
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Query"}}
          application/yaml: {schema: {$ref: "#/components/schemas/Query"}}
      responses:
        "200":
          description: The figures. With Accept text/csv, only the rows, as --format csv prints them.
          content:
            text/csv: {}
            application/json:
              schema:
                type: object
                required: [columns, rows, covers, overlaps, notes, range, as_of]
                properties:
                  columns: {$ref: "#/components/schemas/Texts"}
                  rows: {type: array, items: {type: object}}
                  range:
                    description: The instants that the query's from and to stand for. An open end is null.
                    type: object
                    required: [from, to]
                    properties: {from: {type: [string, "null"], format: date-time}, to: {type: [string, "null"], format: date-time}}
                  covers:
                    description: If an end of the range cuts a row that is no episode, the span that the figures really cover.
                    type: [object, "null"]
                    properties: {from: {$ref: "#/components/schemas/Time"}, to: {$ref: "#/components/schemas/Time"}}
                  overlaps:
                    description: The first 1,000 series whose rows overlap.
                    type: array
                    items:
                      type: object
                      required: [key, rows, first]
                      properties:
                        key: {$ref: "#/components/schemas/Key"}
                        rows: {type: integer, description: How many start before an earlier one has ended.}
                        first: {$ref: "#/components/schemas/Time"}
                  notes: {$ref: "#/components/schemas/Texts", description: "The cover, the overlaps, what every cuts and which episodes are open, in words."}
                  as_of: {$ref: "#/components/schemas/AsOf"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NoPipeline"}
        "409":
          description: The gap guard gives no figure.
          content:
            application/json:
              schema:
                type: object
                required: [error, reason]
                properties:
                  error: {type: string}
                  reason: {type: string, enum: [holes, no_series, cut_row, too_many_rows, lost]}
                  range: {$ref: "#/components/schemas/Stretch", description: "For holes. For lost, the stretch to backfill."}
                  series_count: {type: integer, description: For holes.}
                  series: {type: array, items: {$ref: "#/components/schemas/Shortfall"}, description: The first 1000 of them.}
                  key: {$ref: "#/components/schemas/Key", description: For cut_row.}
                  row: {$ref: "#/components/schemas/Stretch", description: For cut_row.}
        "413":
          description: The query is larger than 1 MiB.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/dead-letters:
    get:
      summary: The newest dead letters of this service's pipelines
      parameters:
        - {name: pipeline, in: query, schema: {type: string}}
        - {name: reason, in: query, schema: {type: string}}
        - {name: search, in: query, description: "Up to 20 texts, each of which the key, the message or the detail contains, in any letter case.", schema: {$ref: "#/components/schemas/Texts"}}
        - {name: without, in: query, description: Up to 20 texts that none of them contains., schema: {$ref: "#/components/schemas/Texts"}}
        - $ref: "#/components/parameters/page"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 100}}
      responses:
        "200":
          description: The letters, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [topic, letters, next, searched, complete]
                properties:
                  topic: {type: string}
                  letters: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}
                  next: {$ref: "#/components/schemas/Next"}
                  searched: {type: integer, description: How many were read for this page.}
                  complete: {type: boolean, description: False if a limit of the search ended it.}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/dead-letters/{id}:
    get:
      summary: One dead letter, with all of its key and message
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The letter.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetter"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404":
          description: The topic has no such letter of this service.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/try:
    post:
      summary: The rows of a config's last pipeline over some messages
      description: It runs in memory, and reads no topic, file or variable.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [config, messages]
              properties:
                config: {type: string}
                messages: {type: string, description: JSON lines or documents.}
                stream: {type: boolean, default: false, description: Whether to give each revision.}
      responses:
        "200":
          description: What became of the messages.
          content:
            application/json:
              schema:
                type: object
                required: [rows, messages, rejections, warnings]
                properties:
                  rows: {type: array, items: {type: object}}
                  messages: {$ref: "#/components/schemas/Counts"}
                  rejections:
                    type: array
                    items:
                      type: object
                      required: [reason, detail, line, record_number]
                      properties:
                        reason: {type: string}
                        detail: {type: string}
                        line: {type: [integer, "null"], description: Null for a row that a roll-up has read.}
                        record_number: {type: [integer, "null"], description: "In a batch, which record failed first, from 1."}
                  warnings: {$ref: "#/components/schemas/Texts"}
        "400": {$ref: "#/components/responses/Mistake"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413":
          description: The request is larger than 1 MiB.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    name: {name: name, in: path, required: true, description: The pipeline., schema: {type: string}}
    key:
      name: key
      in: query
      style: form
      explode: true
      description: >-
        Key fields, as in meter=7. For several values repeat one, or write {a,b} or ["a","b"] as Grafana does. The values of
        key.NAME and var-NAME are never lists, and NAME may then be another parameter's.
      schema: {type: object, additionalProperties: {type: string}}
    prefix: {name: prefix, in: query, description: What the first key field starts with., schema: {type: string}}
    from: {name: from, in: query, description: The first time of the range., schema: {type: string}}
    to: {name: to, in: query, description: The first time after it., schema: {type: string}}
    zone: {name: zone, in: query, description: For ends that name no offset., schema: {type: string, default: UTC}}
    limit: {name: limit, in: query, description: A page may have fewer or none and still not be the last., schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
    page: {name: page, in: query, description: What the page before gave as next., schema: {type: string}}
    format: {name: format, in: query, description: Without it the Accept header decides. A key field of this name wins., schema: {type: string, enum: [json, csv]}}
  responses:
    Readiness:
      description: For each pipeline, "running" or why it is not ready.
      content:
        application/json:
          schema:
            type: object
            required: [ready, pipelines]
            properties: {ready: {type: boolean}, pipelines: {type: object, additionalProperties: {type: string}}}
    Rows:
      description: One page of rows. As CSV, and without limit or page, all rows up to 100,000.
      headers:
        Weir-Next: {description: "With CSV: the next page, unless this is the last.", schema: {type: string}}
        Weir-As-Of: {description: "With CSV: as_of, unless that is null.", schema: {$ref: "#/components/schemas/Time"}}
      content:
        text/csv: {}
        application/json:
          schema:
            type: object
            required: [rows, about, next, as_of]
            properties:
              rows: {type: array, items: {type: object}, description: As output shapes them.}
              about:
                description: For each row, what it is, whatever output has renamed or dropped.
                type: array
                items:
                  type: object
                  required: [key, start, end, sent]
                  properties:
                    key: {$ref: "#/components/schemas/Key"}
                    start: {$ref: "#/components/schemas/Time"}
                    end: {type: [string, "null"], format: date-time, description: "Null for a row that has only a time, and for an open episode."}
                    open: {type: boolean, description: Only for episodes.}
                    whole: {type: boolean, description: "Only in /history, of an archived row: false if it is estimated or only partly covered."}
                    sent: {type: boolean, description: False while the row has changes that are not sent yet.}
                    time: {$ref: "#/components/schemas/Time", description: "Only in /latest: of the series' newest reading."}
              next: {$ref: "#/components/schemas/Next"}
              as_of: {$ref: "#/components/schemas/AsOf"}
    Mistake:
      description: The request is wrong, or the archive lacks a part of its range.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unauthorized:
      description: The token is missing or wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Forbidden:
      description: There is no token, and the service is not on loopback or the request is another site's.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoPipeline:
      description: There is no such pipeline.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unavailable:
      description: There is no right answer just now. Ask again.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error: {type: object, required: [error], properties: {error: {type: string, description: It may have several lines.}}}
    Texts: {type: array, items: {type: string}}
    Counts: {type: object, additionalProperties: {type: integer}}
    Time: {type: string, format: date-time}
    Next: {type: [string, "null"], description: The next page; null after the last.}
    AsOf: {type: [string, "null"], format: date-time, description: "The answer holds every message that reached Kafka before this time, unless its window was not yet due."}
    Key: {type: object, description: A series' key fields as text.}
    Stretch:
      type: object
      required: [from, to]
      properties: {from: {$ref: "#/components/schemas/Time"}, to: {$ref: "#/components/schemas/Time"}}
    Shortfall:
      type: object
      required: [key, missing, missing_seconds, missing_intervals, hole_count, holes]
      properties:
        key: {$ref: "#/components/schemas/Key"}
        missing: {type: string, description: Such as 1h15m.}
        missing_seconds: {type: number}
        missing_intervals: {type: [integer, "null"]}
        hole_count: {type: integer}
        holes: {type: array, items: {$ref: "#/components/schemas/Stretch"}, description: The first 20.}
    DeadLetter:
      type: object
      required: [id, time, reason, detail, pipeline, topic, partition, offset, record_number, record, key, message, key_hex, message_hex, bytes, partial, truncated]
      properties:
        id: {type: string, description: Its partition and offset in the dead-letter topic.}
        time: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        detail: {type: string}
        pipeline: {type: string}
        topic: {type: string, description: "With partition and offset, where the message was."}
        partition: {type: string}
        offset: {type: string}
        record_number: {type: [string, "null"], description: "In a batch, which record failed first, from 1."}
        record: {type: [string, "null"], description: "What the pipeline reads of that record, as JSON of up to 600 bytes."}
        key: {type: [string, "null"]}
        message: {type: [string, "null"], description: As UTF-8. A list has its first 2 KiB.}
        key_hex: {type: [string, "null"], description: As message_hex.}
        message_hex: {type: [string, "null"], description: "The same in hex, if it is binary."}
        bytes: {type: integer, description: The size of the letter's value.}
        partial: {type: boolean, description: Whether some of the message counted.}
        truncated: {type: boolean, description: Whether the message was longer than it is here.}
    Pipeline:
      type: object
      required: [name, stages, topics, rolls_up, output_topic, key, columns, own_columns, figures, time_columns, has_spans, has_episodes, guardable, span, every, offset, zone, grace_seconds, retention, ready, detail, lag_seconds, reading_delay_seconds, lost, counts]
      properties:
        name: {type: string}
        stages: {$ref: "#/components/schemas/Texts"}
        topics: {$ref: "#/components/schemas/Texts"}
        rolls_up: {type: [string, "null"]}
        output_topic: {type: [string, "null"]}
        key: {$ref: "#/components/schemas/Texts"}
        columns: {$ref: "#/components/schemas/Texts", description: Those that the config names. Rows may have more.}
        own_columns:
          description: The column of each key field, and of revision and a row's other own fields, unless output drops it.
          type: object
          additionalProperties: {type: string}
        figures:
          description: The aggregates. A * in the column and the input stands for the name of a field.
          type: array
          items:
            type: object
            required: [column, function, input]
            properties: {column: {type: string}, function: {type: string}, input: {type: string}}
        time_columns: {$ref: "#/components/schemas/Texts", description: "The columns that hold times, as ISO text or as milliseconds. A * stands for the name of a field."}
        has_spans: {type: boolean}
        has_episodes: {type: boolean}
        guardable: {type: boolean, description: Whether a query may have require_gap_free or mark_gaps.}
        span: {type: [string, "null"], description: The window's size or the input's interval.}
        every: {type: [string, "null"], description: How often a sliding window starts.}
        offset: {type: [string, "null"], description: "The least offset that gives its windows' edges. Null where rows have no fixed windows."}
        zone: {type: string, description: "The zone in which the console shows its times, such as Europe/Berlin, UTC or +05:30."}
        grace_seconds: {type: number, description: "How long after its end a row may wait for input: its grace and drift, and those of the pipelines below."}
        retention: {type: [string, "null"], description: Null without an archive.}
        ready: {type: boolean, description: On every instance.}
        detail: {type: string}
        lag_seconds: {type: number}
        reading_delay_seconds:
          description: How old a live series' newest reading may be, as spans and the rows below a roll-up are dated at their start. Null above episodes.
          type: [integer, "null"]
        lost:
          description: The latest 100 stretches of lost input that are not backfilled for every series. Null while no partition can be read.
          type: [array, "null"]
          items:
            type: object
            required: [topic, partition, from, to, backfilled]
            properties:
              topic: {type: string}
              partition: {type: integer}
              from: {type: [string, "null"], format: date-time, description: Null if no reading came before the loss to date it.}
              to: {$ref: "#/components/schemas/Time"}
              backfilled: {type: boolean, description: Whether it has been backfilled for some series.}
        counts:
          description: Summed over the instances, each since its start.
          type: object
          properties:
            messages: {$ref: "#/components/schemas/Counts"}
            rejections: {$ref: "#/components/schemas/Counts"}
            rows: {$ref: "#/components/schemas/Counts"}
    Query:
      type: object
      required: [aggregates]
      properties:
        aggregates: {type: [array, object, string], description: "Calls such as sum(Energy), or a map from names to calls."}
        group_by: {$ref: "#/components/schemas/Texts"}
        every: {type: string, description: "Also groups by windows of this size in zone, such as 1d."}
        order_by: {type: [array, string], items: {type: string}, description: "Columns of the result, as in kwh desc."}
        limit: {type: integer, minimum: 1, description: The most results.}
        filter:
          type: array
          items:
            type: object
            required: [field, op]
            properties:
              field: {type: string}
              op: {type: string, enum: [eq, ne, lt, le, gt, ge, in, not_in, like, matches, exists, missing]}
              value: {}
              required: {type: boolean}
        from: {type: string}
        to: {type: string}
        zone: {type: string, default: UTC}
        require_gap_free: {type: boolean, default: false}
        mark_gaps: {type: boolean, default: false, description: "In place of a refusal for holes, each result has missing, in seconds."}
        expected_interval: {type: string}
        max_gap_scan_rows: {type: integer, minimum: 1}
