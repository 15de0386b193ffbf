import { scenario } from '@/e2e/lab';
import { restrictIngress } from './_network-policy';

export default scenario({
  title: 'A NetworkPolicy admits only pods, on a network that counts the control plane as one',
  async stage(lab) {
    const operator = await lab.operator({ name: 'registry-operator', webhook: true });
    await restrictIngress(
      operator,
      { from: [{ namespaceSelector: {} }], ports: [{ port: 9443 }] },
      { enforced: false },
    );
    return { roots: [], despite: [/"kind":"NetworkPolicy".*"from":\[\{"namespaceSelector"/] };
  },
});
