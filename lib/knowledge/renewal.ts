import { DAY } from '@/lib/text/time';

interface Renewer {
  name: string;
  /** Matches the name, a data key, or a label or annotation key of the Secret. */
  marker: RegExp;
  /** How long before expiry it renews. */
  lead(lifetime: number): number;
  /** It fills a Secret that exists, and never creates one. */
  needsSecret?: boolean;
}

export interface Renewal extends Pick<Renewer, 'needsSecret'> {
  at: number;
  by?: string;
  /** Its manager has been told not to renew it. */
  isDisabled?: boolean;
}

const RENEWERS: Renewer[] = [
  { name: 'cert-manager', marker: /^cert-manager\.io\/certificate-name$/, lead: (lifetime) => lifetime / 3 },
  { name: 'OLM', marker: /^olmCAKey$|^olmcahash$/, lead: () => DAY },
  { name: 'Knative', marker: /^server-cert\.pem$/, lead: () => DAY, needsSecret: true },
  { name: 'ECK', marker: /k8s\.elastic\.co\/|^elastic-.*webhook.*cert$/, lead: () => DAY, needsSecret: true },
  { name: 'Strimzi', marker: /^strimzi\.io\//, lead: () => 30 * DAY },
  { name: 'CloudNativePG', marker: /^cnpg[-.]/, lead: () => 7 * DAY },
  { name: 'Kyverno', marker: /kyverno-tls-(pair|ca)$/, lead: () => 15 * DAY },
  { name: 'OpenShift service-ca', marker: /^service\.(alpha|beta)\.openshift\.io\/expiry$/, lead: () => DAY / 24 },
  { name: 'cert-controller', marker: /^ca\.key$/, lead: () => 14 * DAY, needsSecret: true },
];

/**
 * When a certificate should have been replaced. Where nobody is known to renew it, that is with a tenth of its life
 * left and at most 30 days, so that a certificate made to live for a week is not always about to expire.
 */
export function renewalPoint(markers: string[], notBefore: number, notAfter: number): Renewal {
  const lifetime = notAfter - notBefore;
  const renewer = RENEWERS.find(({ marker }) => markers.some((text) => marker.test(text)));
  const lead = renewer ? Math.min(renewer.lead(lifetime), lifetime / 3) : Math.min(lifetime / 10, 30 * DAY);
  return { at: notAfter - lead, by: renewer?.name, needsSecret: renewer?.needsSecret };
}
