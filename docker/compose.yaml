# Kafka, weir and Prometheus on one machine, for trying things out. docs/operations.md has the commands.

services:
  kafka:
    image: apache/kafka:4.4.0
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_NUM_PARTITIONS: 3
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data

  weir:
    image: weir:0.2.0
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # It waits for the broker and for its topic by itself.
    depends_on: [kafka]
    restart: unless-stopped
    stop_grace_period: 45s
    mem_limit: 1g
    ports:
      - 127.0.0.1:8080:8080
    environment:
      WEIR_HTTP_TOKEN: ${WEIR_HTTP_TOKEN:?set it to a secret of your choice, for the API and the console}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs:
      - /tmp:exec,mode=1777,size=256m
    volumes:
      - ./weir.yaml:/etc/weir/weir.yaml:ro
      - weir:/var/lib/weir

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./monitoring:/etc/prometheus:ro

  # With --profile database, the rows also go into a table. docs/databases.md has the commands.
  postgres:
    profiles: [database]
    image: postgres:15
    ports:
      - 127.0.0.1:5432:5432
    environment:
      POSTGRES_USER: weir
      # It refuses to start without one. A required variable would be required without the profile too.
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:-}
    healthcheck:
      # Over TCP, since the server that creates the table listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, weir]
      interval: 2s
      retries: 30
    volumes:
      - ./database/table.sql:/docker-entrypoint-initdb.d/table.sql:ro
      - postgres:/var/lib/postgresql/data

  connect:
    profiles: [database]
    build: database
    depends_on:
      kafka: {condition: service_started}
      postgres: {condition: service_healthy}
    restart: unless-stopped
    environment:
      DATABASE_URL: jdbc:postgresql://postgres/weir
      DATABASE_USER: weir
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:-}
    volumes:
      - ./database/sink.json:/etc/connect/sink.json:ro

volumes:
  kafka:
  postgres:
  weir:
