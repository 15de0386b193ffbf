import type { ApiClient } from '@/lib/cluster/client';
import { ApiError, unreadFrom } from '@/lib/cluster/errors';
import type { Diagnosis } from '@/lib/engine/diagnose';
import { logLines, maskAndClip } from '@/lib/logs/entries';
import { allRelatedObjects, type RelatedObject } from '@/lib/pages/related-objects';
import { logProbe } from '@/lib/probes/log';
import { redactObject } from '@/lib/redact/object';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { foundValue, type Snapshot } from '@/lib/snapshot/snapshot';
import { View } from '@/lib/snapshot/view';
import { memoizeWeakly } from '@/lib/text/collections';
import type { Proxied } from './types';

interface LogRequest {
  container?: string;
  previous: boolean;
  timestamps: boolean;
  tailLines: number;
}

/** Where objects and logs come from. Both throw an ApiError for what is not there. */
interface Objects {
  get(target: RelatedObject): Promise<Record<string, unknown>>;
  log(pod: RelatedObject, request: LogRequest): Promise<string>;
}

const DEFAULT_LINES = 500;
const MAX_LINES = 5000;
const MAX_LOG_BYTES = 4 * 1024 * 1024;
const MAX_LINE_LENGTH = 8000;

/** One named object, or a pod's log. No list, watch or other subresource fits this. */
const ONE_OBJECT = /^\/?(?:api|apis\/([^/]+))\/(v[a-z\d]+)\/(?:namespaces\/([^/]+)\/)?([^/]+)\/([^/]+)(\/log)?$/;

export function liveObjects(client: ApiClient): Objects {
  return {
    get: ({ kind, namespace, name }) => client.json(apiPath(kind, namespace, name)),
    log: ({ namespace, name }, request) => {
      const query = { ...request, limitBytes: MAX_LOG_BYTES };
      return client.text(`${apiPath(Kinds.Pod, namespace, name)}/log`, { query, accept: '*/*' }, MAX_LOG_BYTES);
    },
  };
}

/** A recording holds only the fields that checks read, and the last lines of each log. */
export function recordedObjects(snapshot: Snapshot): Objects {
  const view = new View(snapshot);
  const missing = () => new ApiError(404, 'It is not in this recording.');
  return {
    async get({ kind, namespace, name }) {
      const header = [Kinds.ConfigMapHeader, Kinds.EndpointsHeader].find((each) => each.kind === kind.kind);
      const object = view.find(kind, namespace, name) ?? (header && view.find(header, namespace, name));
      if (!object) throw missing();
      return { apiVersion: [kind.group, kind.version].filter(Boolean).join('/'), ...object };
    },
    async log({ namespace = '', name }, { container: asked, previous, tailLines }) {
      const container = asked ?? view.find(Kinds.Pod, namespace, name)?.spec.containers[0]?.name ?? '';
      const digest = foundValue(view.probe(logProbe({ namespace, pod: name, container, previous })));
      if (!digest) throw missing();
      return digest.tail.slice(-tailLines).join('\n');
    },
  };
}

const addressOf = (group = '', plural = '', namespace = '', name = '') =>
  JSON.stringify([group, plural, namespace, name]);

const allowed = memoizeWeakly(
  (diagnosis: Diagnosis) =>
    new Map(allRelatedObjects(diagnosis).map((b) => [addressOf(b.kind.group, b.kind.plural, b.namespace, b.name), b])),
);

function json(status: number, value: unknown): Proxied {
  return { status, contentType: 'application/json', body: JSON.stringify(value) };
}

export function refusal(code: number, message: string | undefined): Proxied {
  return json(code, { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message });
}

function logRequest(query: URLSearchParams): LogRequest {
  const lines = Math.floor(Number(query.get('tailLines')));
  return {
    container: query.get('container') ?? undefined,
    previous: query.get('previous') === 'true',
    timestamps: query.get('timestamps') === 'true',
    tailLines: lines > 0 ? Math.min(lines, MAX_LINES) : DEFAULT_LINES,
  };
}

/** The path only picks one of the objects that we found: what is sent to the API server is built from that, not from it. */
export async function proxy(
  diagnosis: Diagnosis,
  objects: Objects,
  path: string,
  query: URLSearchParams,
): Promise<Proxied> {
  const [, group, version = '', namespace, plural, name, log] = ONE_OBJECT.exec(path.replaceAll('%3A', ':')) ?? [];
  const target = allowed(diagnosis).get(addressOf(group, plural, namespace, name));
  if (!target || (log && target.kind !== Kinds.Pod)) {
    return refusal(403, 'Only an object or a log that belongs to a discovered operator, or to a finding, is served.');
  }
  try {
    if (!log) return json(200, redactObject(await objects.get({ ...target, kind: { ...target.kind, version } })));
    const lines = logLines(await objects.log(target, logRequest(query)));
    const body = lines.map((line) => `${maskAndClip(line, MAX_LINE_LENGTH)}\n`).join('');
    return { status: 200, contentType: 'text/plain; charset=utf-8', body };
  } catch (error) {
    // A 401 here would read as the viewer's own, and it is the cluster's.
    const isTheClusters = error instanceof ApiError && error.status !== 401;
    return refusal(isTheClusters ? error.status : 502, unreadFrom(error).detail);
  }
}
