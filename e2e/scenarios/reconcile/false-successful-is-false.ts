import { ago, scenario } from '@/e2e/lab';
import { HOUR, SECOND } from '@/lib/text/time';

export default scenario({
  title: 'An Ansible operator sets Successful to False, with a message that says it succeeded',
  source: 'https://github.com/operator-framework/operator-sdk/issues/6560',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'ansible-decisions-operator',
      crd: { group: 'decisions.example.com', kind: 'DecisionService' },
    });
    const conditions = [
      { type: 'Failure', status: 'False', reason: '', message: '', lastTransitionTime: ago(3 * HOUR) },
      {
        type: 'Successful',
        status: 'False',
        reason: 'Successful',
        message: 'Last reconciliation succeeded',
        lastTransitionTime: ago(20 * SECOND),
      },
      {
        type: 'Running',
        status: 'True',
        reason: 'Running',
        message: 'Running reconciliation',
        lastTransitionTime: ago(3 * HOUR),
      },
    ];
    await operator.resource('production', { status: { conditions } });
    return { roots: [], despite: ['"type":"Successful","status":"False"'] };
  },
});
