import { isRecord, memoizeText } from '@/lib/text/collections';
import { conditions, type KubeObject, metadata } from './common';
import { type Reference, referencesIn, scheduleIn, shortfallIn, tlsSecretsIn } from './custom-spec';
import { conditionsIn, type Sign, signs, signsIn, toneOfSign } from './custom-status';
import { flag, list, maybe, message, name, number, struct, text, texts } from './fields';

const specShape = struct({ paused: flag, suspend: flag, managementState: text });
const statusShape = struct({
  phase: message,
  state: message,
  reason: message,
  phaseReason: message,
  message,
  observedGeneration: number,
  controlPaused: flag,
  conditions,
});
const referencesShape = list({ type: name, namespace: text, name });
const scheduleShape = maybe({ last: text, due: text });

/** A resource of a kind that we know nothing about. */
export interface CustomResource extends KubeObject {
  apiVersion?: string;
  spec: ReturnType<typeof specShape.parse>;
  /** Undefined until something has written a status. */
  status?: ReturnType<typeof statusShape.parse> & { signs?: Sign[] };
  /** Secrets that the spec names in a TLS setting. */
  tlsSecrets: string[];
  /** Kept only while the resource is not plainly ready, which few are. */
  references?: Reference[];
  shortfall?: string;
  schedule?: ReturnType<typeof scheduleShape.parse>;
}

/** Resources that say that they are fine in the same words, such as `ready: true`, share one status. */
const sharedStatus = memoizeText(5000, (json): CustomResource['status'] => JSON.parse(json));

function statusOf(raw: Record<string, unknown>, isStored: boolean): CustomResource['status'] {
  const status = statusShape.parse(
    isRecord(raw.conditions) ? { ...raw, conditions: conditionsIn(raw.conditions) } : raw,
  );
  const kept = signs.parse(isStored ? raw.signs : signsIn(raw, status.conditions, status.phase ?? status.state));
  if (kept.length === 0) return status;
  const whole = { ...status, signs: kept };
  const isPlain = status.conditions.length === 0 && kept.every((sign) => toneOfSign(sign) === 'good');
  return isPlain ? sharedStatus(JSON.stringify(whole)) : whole;
}

function isPlainlyReady({ metadata, status }: CustomResource): boolean {
  const isCurrent = (status?.observedGeneration ?? metadata.generation) === metadata.generation;
  return (
    isCurrent &&
    !status?.signs &&
    status?.conditions.length !== 0 &&
    !!status?.conditions.every((each) => each.status === 'True' && each.type === 'Ready')
  );
}

export const customResource = {
  /** Takes its own result too, as a snapshot file holds it, in which the fields read from the spec stand at the top. */
  parse(raw: Record<string, unknown>): CustomResource {
    const spec = isRecord(raw.spec) ? raw.spec : {};
    const status = typeof raw.status === 'string' ? { phase: raw.status } : isRecord(raw.status) ? raw.status : {};
    const isStored = Array.isArray(raw.tlsSecrets);
    const resource: CustomResource = {
      apiVersion: text.parse(raw.apiVersion),
      kind: name.parse(raw.kind),
      metadata: metadata.parse(raw.metadata),
      spec: specShape.parse(spec),
      status: Object.keys(status).length > 0 ? statusOf(status, isStored) : undefined,
      tlsSecrets: texts.parse(isStored ? raw.tlsSecrets : tlsSecretsIn(spec)),
    };
    // A reference to another namespace is always kept, since an error that names the object seldom says where it is.
    const isKept = ({ namespace }: Reference) =>
      (namespace && namespace !== resource.metadata.namespace) || !isPlainlyReady(resource);
    const references = referencesShape.parse(isStored ? raw.references : referencesIn(spec).filter(isKept));
    const shortfall = text.parse(isStored ? raw.shortfall : shortfallIn(spec, status));
    const schedule = scheduleShape.parse(isStored ? raw.schedule : scheduleIn(spec, status));
    return Object.assign(
      resource,
      references.length > 0 && { references },
      shortfall && { shortfall },
      schedule && { schedule },
    );
  },
};
