import { fires, quiet } from '@/lib/testing';
import { gadget, unsatisfiable } from '@/lib/testing/olm';

export default [
  fires(
    'olm/resolution-failed',
    'a broken upgrade graph',
    gadget('no channel heads (entries not replaced by another entry) found in channel "stable" of package "gadget"'),
    {
      object: { name: 'gadget' },
      summary: /upgrade graph is broken/,
    },
  ),
  fires('olm/resolution-failed', 'only clauses that are not known', gadget(unsatisfiable('the moon is full')), {
    summary: /the moon is full/,
    confidence: 'likely',
  }),
  quiet(
    'olm/resolution-failed',
    'an error that another code explains',
    gadget('expected 1 OperatorGroup in the namespace, found 2', {}, (_, olm) => olm.addGroup('second')),
    ['olm/operator-group-doubled', 'olm/subscription-blocked'],
  ),
];
