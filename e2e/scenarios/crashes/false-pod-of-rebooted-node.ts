import { ago, scenario, until } from '@/e2e/lab';
import { HOUR, MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A graceful node shutdown leaves a Failed pod beside its healthy replacement',
  source: 'https://github.com/kubernetes/kubernetes/issues/122122',
  async stage(lab) {
    const operator = await lab.operator({ name: 'preemptible-operator' });
    const [first] = operator.pods;
    if (!first) throw new Error('The operator has no pod.');
    const message = 'Pod was terminated in response to imminent node shutdown.';
    await operator.setState((pod) => (pod === first ? { evicted: message } : undefined));
    await until('the replacement to lead', () => operator.lock.leader !== first);
    const terminated = { reason: 'Error', exitCode: 137, startedAt: ago(6 * HOUR), finishedAt: ago(10 * MINUTE) };
    const [{ name, image }] = first.object.spec.containers;
    await lab.api.setStatus(first.object, {
      reason: 'Terminated',
      message,
      containerStatuses: [{ name, image, imageID: '', ready: false, restartCount: 0, state: { terminated } }],
    });
    await operator.resource('sample');
    return { roots: [], despite: ['"phase":"Failed"', message] };
  },
});
