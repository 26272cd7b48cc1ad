CREATE TABLE "climate" (
  "device_id" text NOT NULL,
  "window_start" timestamptz NOT NULL,
  "window_end" timestamptz NOT NULL,
  "revision" bigint,
  "temperature" numeric,
  "humidity" numeric,
  "pressure" numeric,
  "temperature_avg" double precision,
  "humidity_avg" double precision,
  "readings" bigint,
  "_rescued" json,
  PRIMARY KEY ("device_id", "window_start", "window_end")
);
