import type { CodeEntry } from '../finding';

const REFUSED = 'The API server refuses the connection, so every call to this webhook or API fails.';

export const certificatesCodes = {
  'certificate/stale': {
    title: 'The pod serves a certificate from before a rotation',
    meaning:
      'The Secret and the caBundle were renewed, and the process still serves what it loaded at start. Every stored object looks right.',
    impact: REFUSED,
    decided:
      "The chain from a handshake with the pod is refused, and the stored one passes. Without a handshake, the API server's own x509 errors against a good stored certificate make it likely.",
    fix: 'Restart the workload. This is the one case in which a restart is enough.',
  },
  'certificate/stale-client-ca': {
    title: "The server no longer trusts the API server's certificate",
    meaning:
      'An aggregated API checks the front-proxy client certificate of the API server against a CA that it read at start, and that CA has since been rotated.',
    impact: 'It answers every request with 401, so its API is unavailable.',
    decided:
      "The APIService's check or our own GET is refused, and the server logs an x509 error for the request. Without that log line it says likely.",
    fix: 'Restart the workload, so that it reads ConfigMap kube-system/extension-apiserver-authentication again.',
  },
  'certificate/expired': {
    title: 'A certificate has expired',
    meaning:
      'A serving certificate, one of its issuers, or a certificate that a custom resource names is past its end.',
    impact: 'Any client that verifies it fails. For a webhook or an aggregated API, that is the API server.',
    decided: "Each link of the served and the stored chain is compared with the API server's clock.",
    fix: 'Get a new certificate into the Secret, then restart what serves it. A restart alone would load the same one.',
  },
  'certificate/not-yet-valid': {
    title: 'A certificate is not valid yet',
    meaning: 'A link of the chain starts in the future, which usually means that the clock of its issuer is ahead.',
    impact: REFUSED,
    decided: "Each link of the chain is compared with the API server's clock.",
    fix: "Correct the issuer's clock, then wait or issue it again.",
  },
  'certificate/name-mismatch': {
    title: 'The certificate is for another name',
    meaning:
      'The API server verifies exactly <service>.<namespace>.svc against the DNS SANs. The Common Name does not count, nor does a name that ends in .cluster.local.',
    impact: REFUSED,
    decided: "By Go's rules for host names, which are stricter than those of OpenSSL and Node.",
    fix: 'Issue the certificate again with that DNS SAN. Under cert-manager, add it to the dnsNames of the Certificate.',
  },
  'certificate/untrusted': {
    title: 'The caBundle does not vouch for the certificate',
    meaning:
      'No chain leads from the certificate to a CA in the caBundle: the bundle holds another CA, or the server leaves out an intermediate.',
    impact: REFUSED,
    decided: 'By signatures and never by names, so a CA that was made again under the same name is caught.',
    fix: 'Put the CA that signed the certificate into the caBundle, or get its injector working.',
  },
  'certificate/unusable': {
    title: 'The chain cannot be used by a server',
    meaning:
      'A key usage, a path length, a name constraint, a SHA-1 signature or an unknown critical extension rules the chain out.',
    impact: REFUSED,
    decided: "By Go's rules, for every link of the chain. The finding names the link and the rule.",
    fix: 'Issue that link again without the restriction.',
  },
  'certificate/ca-bundle-empty': {
    title: 'The caBundle is empty',
    meaning:
      'Whatever should fill it has not: an injector such as cert-manager, an install Job, or the operator itself. Applying a manifest again can also empty it.',
    impact: REFUSED,
    decided:
      'A registration for a Service has no caBundle after the grace. Its annotations are followed to the injector, whose own fault is then the cause.',
    fix: 'Get the injector working. As a stopgap, set the caBundle from the Secret.',
  },
  'certificate/ca-bundle-invalid': {
    title: 'The caBundle holds no certificate',
    meaning: 'It is a placeholder that was never replaced, or it was encoded twice.',
    impact: REFUSED,
    decided: 'It is not empty, and no PEM block in it parses as a certificate.',
    fix: "Set it to the base64 of the CA's PEM, or get its injector working.",
  },
  'certificate/renewal-overdue': {
    title: 'A certificate should have been renewed by now',
    meaning: 'It is still valid, and past the point at which its own manager replaces it.',
    impact: 'Nothing fails until it expires.',
    decided:
      "By cert-manager's renewalTime, else the known habit of its manager, else a tenth of its life and at most 30 days. A certificate that is made to live for a week is not flagged for that.",
    fix: 'Find why its manager has not renewed it. If the renewal is already stored, restart what serves it.',
  },
  'certificate/not-issued': {
    title: 'cert-manager has not issued a Certificate',
    meaning:
      'The Certificate is not ready, or its renewal time has passed. Ready stays True while a renewal is failing.',
    impact: 'Its Secret is missing, or keeps a certificate that will run out.',
    decided: 'From its conditions and renewalTime, followed to its latest CertificateRequest and to its issuer.',
    fix: 'Remove what the request or the issuer reports. cert-manager then tries again by itself.',
  },
  'certificate/issuer-not-ready': {
    title: 'The issuer is missing or not ready',
    meaning: 'A Certificate that is waiting names an Issuer or ClusterIssuer that cannot sign.',
    impact: 'No certificate of this issuer is issued or renewed.',
    decided: 'The issuer was read and is absent, or its Ready condition is False.',
    fix: 'Create the issuer, correct issuerRef, or remove what the issuer reports.',
  },
} satisfies Record<string, CodeEntry>;
