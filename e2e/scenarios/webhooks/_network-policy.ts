import { type Manifest, manifest, type Workload } from '@/e2e/lab';

/** Gives a workload's pods one ingress rule. Where it is enforced, the network loses whatever no rule admits from outside. */
export async function restrictIngress(workload: Workload, rule: Manifest, { enforced = true } = {}): Promise<Manifest> {
  const { lab, namespace, selector } = workload;
  const policy = await lab.apply(
    manifest('networking.k8s.io/v1/NetworkPolicy', namespace, 'allow-webhook-traffic', {
      spec: { podSelector: { matchLabels: selector }, policyTypes: ['Ingress'], ingress: [rule] },
    }),
  );
  workload.inbound = async (_, port) => {
    const rules: Manifest[] = (await lab.api.get(policy))?.spec.ingress ?? [{}];
    const admits = rules.some(
      ({ from, ports }) => !from && (ports?.some((one: Manifest) => one.port === port) ?? true),
    );
    return admits || !enforced ? undefined : 'drop';
  };
  return policy;
}
