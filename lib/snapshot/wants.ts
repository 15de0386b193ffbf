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
export type Want = Query | Probe;

export function keyOfWant(want: Want): string {
  switch (want.type) {
    case 'objects':
      return `${want.kind.id}|${want.namespace ?? ''}|${want.name ?? ''}|${want.selector ?? ''}`;
    case 'log':
      return `log|${want.namespace}/${want.pod}/${want.container}${want.previous ? '|previous' : ''}`;
    case 'handshake':
      return `handshake|${want.namespace}/${want.pod}:${want.port}|${want.host}`;
    case 'path':
      return `path|${want.namespace}/${want.service}:${want.port}`;
    case 'api':
      return `api|${want.groupVersion}`;
    case 'counters':
      return 'counters';
  }
}

/** A want in a reader's words, and the permission that it takes. */
export function describeWant(want: Want): { what: string; where?: string; permission: string } {
  switch (want.type) {
    case 'objects': {
      const verbs = want.kind.id === 'Secret' ? 'get' : 'list, watch';
      return {
        what: resourceName(want.kind),
        where: want.namespace,
        permission: `${verbs} ${resourceName(want.kind)}`,
      };
    }
    case 'log':
      return { what: 'container logs', where: want.namespace, permission: 'get pods/log' };
    case 'handshake':
      return {
        what: 'the certificates that pods serve',
        where: want.namespace,
        permission: 'get, create pods/portforward',
      };
    case 'path':
      return { what: "the API server's path to webhooks", where: want.namespace, permission: 'get services/proxy' };
    case 'api':
      return { what: 'replies of aggregated APIs', permission: 'get /apis/*' };
    case 'counters':
      return { what: "the API server's webhook counters", permission: 'get /metrics' };
  }
}
