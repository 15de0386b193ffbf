import { type Reading, type Readings, readFrom } from '@/lib/logs/readings';
import { excerpt } from '@/lib/text/words';

// The API server's errors about a call. In each table the most exact comes first.

export const PLAIN_HTTP = /HTTP response to HTTPS|not look like a TLS handshake/;

export const TIMEOUT = /deadline exceeded|timeout|timed out/i;

const COMPARE = 'Compare the caBundle with the certificate that each pod serves.';

const CERTIFICATES: Readings = [
  [
    /not valid for any names/,
    'what answers presents a certificate with no DNS name, as a mesh proxy does',
    'Look for a service mesh or another proxy in front of the port.',
  ],
  [
    /legacy Common Name/,
    'its certificate has its name only in the Common Name',
    'Reissue the certificate with a DNS SAN.',
  ],
  [
    /IP SANs/,
    'it is called by an IP address, which its certificate does not list',
    'Call it by a name, or reissue the certificate with that address as an IP SAN.',
  ],
  [
    /certificate is valid for/,
    'its certificate is for another name',
    'Reissue the certificate for the name that is called.',
  ],
  [
    /current time \S+ is before/,
    'a certificate in its chain is not valid yet',
    'Check the clocks of the control plane, and of whatever issued the certificate.',
  ],
  [
    /has expired or is not yet valid/,
    'a certificate in its chain is out of date',
    'Renew the certificate, and restart the pods that serve it.',
  ],
  [
    /insecure algorithm/,
    'its certificate is signed with SHA-1, which the API server refuses',
    'Reissue the certificate with SHA-256.',
  ],
  [
    /parent certificate cannot sign/,
    'the caBundle holds a certificate with the name of its issuer, but one that is no CA',
    `${COMPARE} After a renewal, a pod may still serve the old one.`,
  ],
  [
    /verification (error|failure)/,
    'its CA was made anew under the same name, and the caBundle and the served certificate are of different generations',
    `${COMPARE} Restart the pods if theirs is the older.`,
  ],
  [
    /parse bytes as PEM/,
    'the caBundle holds no certificate that can be parsed',
    'Put the CA into the caBundle, as base64 of its PEM.',
  ],
  [/unknown authority/, 'the caBundle does not vouch for its certificate', COMPARE],
  [
    /incompatible key usage/,
    'its certificate is not meant for a server',
    'Reissue it, and any intermediate, with the extended key usage serverAuth.',
  ],
  [
    /not authorized to sign other/,
    'an issuer in its chain is no CA',
    'Reissue that issuer with CA:true and the key usage certSign.',
  ],
  [
    /path length constraint/,
    'its chain is longer than a CA in it allows',
    'Sign the certificate closer to the root, or reissue that CA with a greater path length.',
  ],
  [
    /not authorized to sign for this name/,
    'its CA may not sign for this name',
    'Use a CA whose name constraints allow names under .svc.',
  ],
  [
    /x509:/,
    'the API server refuses its certificate chain',
    'Check the key usages and constraints of each certificate in the chain.',
  ],
];

const SERVERS: Readings = [
  [PLAIN_HTTP, 'it speaks plain HTTP', 'Start the server with its certificate, or correct targetPort.'],
  [
    /remote error: tls: (internal error|unrecognized name)/,
    'the server has no certificate to present',
    'Read its log for why it has not loaded or made one.',
  ],
  [
    /remote error: tls: (certificate required|bad certificate)/,
    'the server demands a client certificate, which the API server does not have',
    'Turn client authentication off on that port, in the server or in a mesh proxy before it.',
  ],
  [
    /tls: (protocol version|handshake failure|no cipher)/,
    'it and the API server have no TLS version or cipher in common',
    'Relax the minimum TLS version or the cipher list of the server.',
  ],
  [
    /could not find the requested resource|(?<![.:\d])404\b/,
    'the server has no handler at the path that is called',
    'Compare the path, or the API group, with what this version serves.',
  ],
  [
    /bad status from \S+ 403\b/,
    'the server does not authorize the API server',
    "Check that its account is bound to system:auth-delegator and extension-apiserver-authentication-reader, and that on the host network its port is not the kubelet's.",
  ],
  [
    /invalid webhook response|json parse error|couldn't get version/,
    'its reply is not a valid review',
    'Check admissionReviewVersions against what this version speaks.',
  ],
  [
    /server rejected our request/,
    'the server rejects the request as malformed',
    'Check that the review versions and the CRDs are those of the version that runs, and read its log for what it could not decode.',
  ],
  [
    /^returned (\d+ objects|invalid)/,
    'what it returns is not a conversion of what it was sent',
    'This is a bug in its conversion. Look for a release that fixes it, or go back to one that ran.',
  ],
  [
    /bad status from \S+ 5\d\d|an error on the server|unable to handle the request/,
    'the server answers with an error of its own',
    "Read the backend's log.",
  ],
  [
    /^service unavailable/,
    'the API server has marked it unavailable, and does not try it',
    'Read the conditions of its APIService.',
  ],
];

const SERVICES: Readings = [
  [
    /ClusterIP "None"|unsupported service type/,
    'the API server cannot route to this type of Service',
    'Give it an ordinary ClusterIP Service.',
  ],
  [
    /service "[^"]*" not found|service\/\S+ in \S+ is not present/,
    'its Service was not there',
    'Restore the Service, or remove what calls it.',
  ],
  [
    /no service port|is not listening on port/,
    'its Service does not have the port that is called',
    'Call a port that the Service has.',
  ],
  [
    /no endpoints available|cannot find endpoint|have no addresses/,
    'its Service had nothing behind it',
    'Check the selector of the Service, and that a pod behind it is ready.',
  ],
];

/** Go reports a proxy's refusal as the bare text of its status. */
export const THROUGH_PROXY =
  /proxyconnect|(^|: )(Forbidden|Bad Gateway|Service Unavailable|Gateway Time-?out|Proxy Authentication Required)$/;

/** Errors that name what stands between the control plane and the pod. */
const OBSTACLES: Readings = [
  [
    /Address is not allowed/,
    'the managed control plane has no route to the pod network, as on EKS with a network plugin of its own',
    'Run the pods with hostNetwork: true, on a port that is free on the nodes and open to the control plane.',
  ],
  [
    /No agent available|No SSH tunnels currently open/,
    'the control plane has no konnectivity agent or tunnel to reach the cluster through',
    'Check the konnectivity-agent pods.',
  ],
  [
    THROUGH_PROXY,
    'the API server sends the call to an HTTP proxy, which does not pass it on',
    "Add .svc and the Service and pod address ranges to NO_PROXY in the API server's environment.",
  ],
];

const NETWORK: Readings = [
  [
    /no such host/,
    'the API server cannot resolve its name',
    'The API server does not use cluster DNS. Call a Service, or a name that the control plane resolves.',
  ],
  [
    /connection refused/,
    'the connection is refused',
    'Check that every pod behind the Service listens on the target port.',
  ],
  [
    TIMEOUT,
    'they time out',
    'Check the firewall from the control plane to the pod port, and whether the handler is slow.',
  ],
  [
    /no route to host|unreachable|connection reset|connection lost|\bEOF\b/,
    'the connection is cut on the way',
    'Check the network between the control plane and the pod, and any proxy in front of it.',
  ],
];

const ALL = [...CERTIFICATES, ...OBSTACLES, ...SERVERS, ...SERVICES, ...NETWORK];

export function obstacleIn(cause: string): Reading | undefined {
  return readFrom(OBSTACLES, cause);
}

/** What the API server's error about a call means, and where to look next. */
export function readCallError(cause: string, podPort?: number): Reading {
  const { why, advice = "Read the backend's log, and the API server's." } = readFrom(ALL, cause) ?? {};
  return {
    why: why ?? (excerpt(cause) || 'the API server counts them as failed'),
    advice: podPort ? advice.replace('the pod port', `TCP ${podPort} on the pods`) : advice,
  };
}
