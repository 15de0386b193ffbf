import { isRecord } from '@/lib/text/collections';
import { resource, selectorShape } from './common';
import {
  flag,
  lenient,
  list,
  maybe,
  name,
  number,
  type Parsed,
  portOrName,
  struct,
  text,
  textMap,
  texts,
} from './fields';

export const service = resource({
  spec: struct({
    type: text,
    clusterIP: text,
    externalName: text,
    publishNotReadyAddresses: flag,
    selector: textMap,
    ports: list({ name: text, port: number, targetPort: portOrName, appProtocol: text }),
  }),
});

const targetRef = maybe({ kind: text, name });
const endpointPorts = list({ name: text, port: number });

export const endpointSlice = resource({
  ports: endpointPorts,
  endpoints: list({ addresses: texts, hostname: text, conditions: struct({ ready: flag }), targetRef }),
});

const addresses = list({ ip: name, hostname: text, targetRef });

export const endpoints = resource({ subsets: list({ addresses, notReadyAddresses: addresses, ports: endpointPorts }) });

const policyPorts = list({ port: portOrName, endPort: number, protocol: text });
const peers = list({
  ipBlock: maybe({ cidr: text, except: texts }),
  podSelector: maybe(selectorShape),
  namespaceSelector: maybe(selectorShape),
});

export const networkPolicy = resource({
  spec: struct({
    podSelector: struct(selectorShape),
    policyTypes: texts,
    ingress: list({ ports: policyPorts, from: peers }),
    egress: list({ ports: policyPorts, to: peers }),
  }),
});

const portModes = lenient((ports): Record<string, { mode?: string }> => {
  const entries = isRecord(ports) ? Object.entries(ports) : [];
  return Object.fromEntries(entries.map(([port, mtls]) => [port, struct({ mode: text }).parse(mtls)]));
});

export const peerAuthentication = resource({
  spec: struct({ selector: maybe({ matchLabels: textMap }), mtls: struct({ mode: text }), portLevelMtls: portModes }),
});

export type Service = Parsed<typeof service>;
export type NetworkPolicy = Parsed<typeof networkPolicy>;
export type PeerAuthentication = Parsed<typeof peerAuthentication>;
