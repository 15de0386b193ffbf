import { pemBlocks } from '@/lib/x509/certificate';
import { type Raw, record } from './kinds';
import { isMasked } from './masks';

/** A Secret whose values were taken out would read as one that holds no certificate, so it counts as not collected. */
function secret(raw: Raw): Raw | undefined {
  if (/service-account-token|docker|helm\.sh/.test(String(raw.type))) return undefined;
  const written = Object.entries(record(raw.stringData)).map(([key, value]) => [
    key,
    Buffer.from(String(value)).toString('base64'),
  ]);
  const values = [...Object.entries(record(raw.data)), ...written].map(([key, value]) => {
    const text = Buffer.from(String(value), 'base64').toString('latin1');
    return { key: String(key), value, text, isElided: isMasked(value) };
  });
  const lostCertificate = values.some(({ key, isElided }) => isElided && key === 'tls.crt');
  const isBlank = values.some(({ isElided }) => isElided) && values.every(({ text }) => pemBlocks(text).length === 0);
  if (lostCertificate || isBlank) return undefined;
  const kept = values.filter(({ key, isElided }) => !isElided || /key/i.test(key));
  return { ...raw, data: Object.fromEntries(kept.map(({ key, value }) => [key, value])) };
}

/** The events.k8s.io API serves the same events under other field names. */
function event(raw: Raw): Raw | undefined {
  // Its kind would leave it out too, but only after projecting it, and most events are these.
  if (raw.type === 'Normal') return undefined;
  if (!raw.regarding) return raw;
  return {
    ...raw,
    involvedObject: raw.regarding,
    message: raw.note,
    count: raw.deprecatedCount,
    firstTimestamp: raw.deprecatedFirstTimestamp,
    lastTimestamp: raw.deprecatedLastTimestamp,
  };
}

function crd(raw: Raw): Raw {
  const spec = record(raw.spec);
  const { strategy, webhookClientConfig: clientConfig } = record(spec.conversion);
  return clientConfig ? { ...raw, spec: { ...spec, conversion: { strategy, webhook: { clientConfig } } } } : raw;
}

/** An object from a file, as today's API server would have sent it. Undefined for one that is better left out. */
export function normalise(kind: string, raw: Raw): Raw | undefined {
  if (kind === 'Secret') return secret(raw);
  if (kind === 'Event') return event(raw);
  return kind === 'CustomResourceDefinition' ? crd(raw) : raw;
}
