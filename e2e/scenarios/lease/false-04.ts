import { ago, manifest, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: 'Leases of a reconciler that was turned off have no holder',
  source: 'https://github.com/knative/pkg/pull/3042',
  async stage(lab) {
    const name = lab.name('serving-controller');
    const bucket = (reconciler: string, index: number) =>
      `${name}.knative.dev.serving.pkg.reconciler.${reconciler}.reconciler.0${index}-of-02`;
    const operator = await lab.operator({ name, lock: [0, 1].map((index) => ({ name: bucket('route', index) })) });
    const renewTime = ago(7 * HOUR).replace(/(\.\d+)?Z/, '.000000Z');
    for (const [index, holderIdentity] of [
      '',
      `${name}-6c8f9d7b54-xk2lp_0b9f6c1e-5d0a-4c3b-9e57-2f1a8d4b7c60`,
    ].entries()) {
      const spec = { holderIdentity, leaseDurationSeconds: holderIdentity ? 60 : 1, renewTime };
      await lab.apply(
        manifest('coordination.k8s.io/v1/Lease', operator.namespace, bucket('certificate', index), { spec }),
      );
    }
    return { roots: [], despite: ['"holderIdentity":""', `${name}-6c8f9d7b54-xk2lp_`] };
  },
});
