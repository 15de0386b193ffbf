import { refTo, scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';

export default scenario({
  title: 'A hand-written watcher exits for good on an expired watch, and its process stays up',
  source: 'https://github.com/yokecd/yoke/issues/152',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'yoke-atc',
      lock: [],
      crd: { group: 'yoke.cd', kind: 'Airway', scope: 'Cluster' },
    });
    await operator.resource(lab.name('backends.examples.com'));
    const say = (level: string, msg: string, fields = {}) =>
      operator.log(
        (at) =>
          JSON.stringify({
            time: toIso(at),
            level,
            msg,
            component: 'controller',
            groupKind: 'Airway.yoke.cd',
            ...fields,
          }),
        { ago: 20 * MINUTE },
      );
    say('ERROR', 'kube events sent an error', {
      error: {
        Type: 'ERROR',
        Object: {
          status: 'Failure',
          message: 'The resourceVersion for the provided watch is too old.',
          reason: 'Expired',
          code: 410,
        },
      },
    });
    say('ERROR', 'unexpected close of kube events channel');
    say('WARN', 'watcher exited');
    const name = lab.name('frontends.examples.com');
    const airway = await operator.resource(name, { status: undefined });
    return {
      roots: [
        {
          code: 'reconcile/untouched',
          narrowed: true,
          object: refTo(airway),
          alsoAt: [operator.ref],
          says: [/watch/i],
          fix: [`rollout restart deployment/${operator.name}`],
        },
      ],
      async repair() {
        await operator.repair();
        await operator.resource(name);
      },
    };
  },
});
