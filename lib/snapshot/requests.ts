import { type Kind, resourceName } from './kinds';

export interface Query {
  type: 'objects';
  kind: Kind;
  namespace?: string;
  name?: string;
  selector?: string;
}

/** `inputs` names what a result depends on: when it changes, the probe is run again at once. */
export type Probe = { inputs?: string; suspect?: boolean } & (
  | { type: 'log'; namespace: string; pod: string; container: string; previous: boolean }
  | { type: 'handshake'; namespace: string; pod: string; port: number; host: string }
  | { type: 'path'; namespace: string; service: string; port: number }
  | { type: 'api'; groupVersion: string }
  | { type: 'counters' }
);

/** Something that discovery or a check asked for. What they ask for is what the monitor reads next. */
export type ReadRequest = Query | Probe;

export function keyOfRequest(request: ReadRequest): string {
  switch (request.type) {
    case 'objects':
      return `${request.kind.id}|${request.namespace ?? ''}|${request.name ?? ''}|${request.selector ?? ''}`;
    case 'log':
      return `log|${request.namespace}/${request.pod}/${request.container}${request.previous ? '|previous' : ''}`;
    case 'handshake':
      return `handshake|${request.namespace}/${request.pod}:${request.port}|${request.host}`;
    case 'path':
      return `path|${request.namespace}/${request.service}:${request.port}`;
    case 'api':
      return `api|${request.groupVersion}`;
    case 'counters':
      return 'counters';
  }
}

/** A want in a reader's words, and the permission that it takes. */
export function describeRequest(request: ReadRequest): { what: string; where?: string; permission: string } {
  switch (request.type) {
    case 'objects': {
      const verbs = request.kind.id === 'Secret' ? 'get' : 'list, watch';
      return {
        what: resourceName(request.kind),
        where: request.namespace,
        permission: `${verbs} ${resourceName(request.kind)}`,
      };
    }
    case 'log':
      return { what: 'container logs', where: request.namespace, permission: 'get pods/log' };
    case 'handshake':
      return {
        what: 'the certificates that pods serve',
        where: request.namespace,
        permission: 'get, create pods/portforward',
      };
    case 'path':
      return { what: "the API server's path to webhooks", where: request.namespace, permission: 'get services/proxy' };
    case 'api':
      return { what: 'replies of aggregated APIs', permission: 'get /apis/*' };
    case 'counters':
      return { what: "the API server's webhook counters", permission: 'get /metrics' };
  }
}
