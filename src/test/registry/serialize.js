// Serializes readings with Confluent's serializers, which register their schemas. Usage: serialize.js URL TOPIC_PREFIX
// It prints a line for each message: its topic, "early" or "late", and its key and value in hex.
const { AvroSerializer, JsonSerializer, ProtobufSerializer, SchemaRegistryClient, SerdeType, SubjectNameStrategyType } = require('@confluentinc/schemaregistry');
const { create, createFileRegistry, createMutableRegistry } = require('@bufbuild/protobuf');
const { FileDescriptorProtoSchema, FieldDescriptorProto_Type: Type, file_google_protobuf_timestamp, timestampFromMs } = require('@bufbuild/protobuf/wkt');

const [url, prefix] = process.argv.slice(2);
const client = new SchemaRegistryClient({ baseURLs: [url] });
const START = Date.parse('2026-07-01T00:00:00Z');
const STATES = ['OFF', 'RUN'];
const byTopic = { subjectNameStrategyType: SubjectNameStrategyType.TOPIC };

// Only the newer writer, which begins with the late messages, has a site. A seventh of the readings are 0, which proto3 leaves off the wire.
function reading(n, newer) {
  const power = { watts: (n % 7) * 1.25, total: n * 1000 };
  return { ts: START + n * 1500, power, state: STATES[n % 2], ...(newer && { site: `Küche ${n % 3}` }) };
}

async function avro(topic, newer) {
  const power = { type: 'record', name: 'Power', fields: [{ name: 'watts', type: 'float' }, { name: 'total', type: 'long' }] };
  await client.register('Power', { schema: JSON.stringify(power) });
  const fields = [
    { name: 'ts', type: { type: 'long', logicalType: 'timestamp-millis' } },
    { name: 'power', type: 'Power' },
    { name: 'state', type: { type: 'enum', name: 'State', symbols: STATES } },
    ...(newer ? [{ name: 'site', type: ['null', 'string'], default: null }] : []),
  ];
  const references = [{ name: 'Power', subject: 'Power', version: 1 }];
  const useSchemaId = await client.register(`${topic}-value`, { schema: JSON.stringify({ type: 'record', name: 'Reading', fields }), references });
  const serializer = new AvroSerializer(client, SerdeType.VALUE, { ...byTopic, useSchemaId });
  return (message) => serializer.serialize(topic, message);
}

// The message is the second of its file, so its indexes are spelled out.
async function protobuf(topic, newer) {
  const field = (name, number, type, typeName) => ({ name, jsonName: name, number, type, typeName, label: 1 });
  const file = create(FileDescriptorProtoSchema, {
    name: 'reading.proto',
    package: 'plant',
    syntax: 'proto3',
    dependency: ['google/protobuf/timestamp.proto'],
    enumType: [{ name: 'State', value: STATES.map((name, number) => ({ name, number })) }],
    messageType: [
      { name: 'Power', field: [field('watts', 1, Type.FLOAT), field('total', 2, Type.UINT64)] },
      {
        name: 'Reading',
        field: [
          field('ts', 1, Type.MESSAGE, '.google.protobuf.Timestamp'),
          field('power', 2, Type.MESSAGE, '.plant.Power'),
          field('state', 3, Type.ENUM, '.plant.State'),
          ...(newer ? [field('site', 4, Type.STRING)] : []),
        ],
      },
    ],
  });
  const types = createFileRegistry(file, () => file_google_protobuf_timestamp);
  const serializer = new ProtobufSerializer(client, SerdeType.VALUE, { ...byTopic, autoRegisterSchemas: true, registry: createMutableRegistry(types) });
  return ({ ts, power, state, ...rest }) => serializer.serialize(topic, create(types.getMessage('plant.Reading'), {
    ts: timestampFromMs(ts), power: { ...power, total: BigInt(power.total) }, state: STATES.indexOf(state), ...rest,
  }));
}

async function json(topic, newer) {
  const properties = { ts: { type: 'integer' }, power: { type: 'object' }, state: { enum: STATES }, ...(newer && { site: { type: 'string' } }) };
  const useSchemaId = await client.register(`${topic}-value`, { schemaType: 'JSON', schema: JSON.stringify({ type: 'object', properties }) });
  const serializer = new JsonSerializer(client, SerdeType.VALUE, { ...byTopic, useSchemaId });
  return (message) => serializer.serialize(topic, message);
}

async function twin() {
  return (message) => Buffer.from(JSON.stringify(message));
}

async function keys(topic, framed) {
  if (!framed) return (key) => Buffer.from(JSON.stringify(key));
  const schema = JSON.stringify({ type: 'record', name: 'Key', fields: [{ name: 'meter', type: 'string' }] });
  const serializer = new AvroSerializer(client, SerdeType.KEY, { ...byTopic, useSchemaId: await client.register(`${topic}-key`, { schema }) });
  return (key) => serializer.serialize(topic, key);
}

async function main() {
  for (const writer of [twin, avro, protobuf, json]) {
    const topic = prefix + writer.name;
    const keyOf = await keys(topic, writer !== twin);
    const writers = [await writer(topic, false), await writer(topic, true)];
    for (let n = 0; n < 400; n++) {
      const newer = n >= 200 && n % 4 > 0;
      const key = await keyOf({ meter: `m${n % 5}` });
      const value = await writers[Number(newer)](reading(n, newer));
      console.log(topic, n >= 200 ? 'late' : 'early', key.toString('hex'), value.toString('hex'));
    }
  }
}

main().catch((failure) => {
  console.error(failure);
  process.exitCode = 1;
});
