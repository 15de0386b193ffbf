import { isRecord } from '@/lib/text/collections';
import { conditions, type KubeObject, metadata } from './common';
import { type Reference, referencesIn, scheduleIn, shortfallIn, tlsSecretsIn } from './custom-spec';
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
  firstError: message,
});
const referencesShape = list({ type: name, namespace: text, name });
const scheduleShape = maybe({ last: text, due: text });

/** A resource of a kind that we know nothing about. */
export interface CustomResource extends KubeObject {
  apiVersion?: string;
  spec: ReturnType<typeof specShape.parse>;
  /** Undefined until something has written a status. */
  status?: ReturnType<typeof statusShape.parse>;
  /** Secrets that the spec names in a TLS setting. */
  tlsSecrets: string[];
  /** Kept only while the resource is not plainly ready, which few are. */
  references?: Reference[];
  shortfall?: string;
  schedule?: ReturnType<typeof scheduleShape.parse>;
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

/** Some operators list errors in place of conditions: in `status.errors`, or in a report from each of their pods. */
function withFirstError(status: Record<string, unknown>): Record<string, unknown> {
  const reports = [status, ...(Array.isArray(status.byPod) ? status.byPod : [])].filter(isRecord);
  const [first] = reports.flatMap(({ errors }) => (Array.isArray(errors) ? errors : []));
  return first ? { ...status, firstError: isRecord(first) ? first.message : first } : status;
}

function isPlainlyReady({ metadata, status }: CustomResource): boolean {
  const isCurrent = (status?.observedGeneration ?? metadata.generation) === metadata.generation;
  return (
    isCurrent &&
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
      status: Object.keys(status).length > 0 ? statusShape.parse(withFirstError(withConditionList(status))) : undefined,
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
