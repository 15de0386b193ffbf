import { isRecord } from '@/lib/text/collections';
import { conditions, type KubeObject, metadata } from './common';
import { flag, message, name, number, struct, text, texts } from './fields';

const specShape = struct({ paused: flag, suspend: flag, managementState: text });
const statusShape = struct({
  phase: text,
  state: text,
  reason: text,
  message,
  observedGeneration: number,
  controlPaused: flag,
  conditions,
});

/** A resource of a kind that we know nothing about. */
export interface CustomResource extends KubeObject {
  apiVersion?: string;
  spec: ReturnType<typeof specShape.parse>;
  /** Undefined until something has written a status. */
  status?: ReturnType<typeof statusShape.parse>;
  /** Secrets that the spec names in a TLS setting. */
  tlsSecrets: string[];
}

const MAX_DEPTH = 8;
const MAX_SECRETS = 8;

function* tlsSecretNames(value: unknown, path: string[]): Generator<string> {
  if (typeof value === 'string') {
    const field = path.join('.');
    const namesSecret =
      /secret(name|ref)?(\.name)?$/i.test(field) &&
      /tls|ssl|cert|\bca/i.test(field) &&
      !/clientSecret|password/i.test(field);
    if (namesSecret && /^[a-z\d][a-z\d.-]{0,252}$/.test(value)) yield value;
  } else if (typeof value === 'object' && value !== null && path.length < MAX_DEPTH) {
    for (const [key, inner] of Object.entries(value))
      yield* tlsSecretNames(inner, Array.isArray(value) ? path : [...path, key]);
  }
}

/** Some operators key their conditions by type, where the convention is a list. */
function withConditionList(status: Record<string, unknown>): Record<string, unknown> {
  if (!isRecord(status.conditions)) return status;
  const list = Object.entries(status.conditions).map(([type, condition]) => ({
    type,
    ...(isRecord(condition) ? condition : {}),
  }));
  return { ...status, conditions: list };
}

export const customResource = {
  parse(raw: Record<string, unknown>): CustomResource {
    const status = typeof raw.status === 'string' ? { phase: raw.status } : raw.status;
    return {
      apiVersion: text.parse(raw.apiVersion),
      kind: name.parse(raw.kind),
      metadata: metadata.parse(raw.metadata),
      spec: specShape.parse(raw.spec),
      status:
        isRecord(status) && Object.keys(status).length > 0 ? statusShape.parse(withConditionList(status)) : undefined,
      tlsSecrets: texts.parse([...new Set(tlsSecretNames(raw.spec, []))].slice(0, MAX_SECRETS)),
    };
  },
};
