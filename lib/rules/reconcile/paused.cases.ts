import { fires, quiet } from '@/lib/testing';
import { addKind, both, edited, ownedBy, says } from '@/lib/testing/resources';

const CODE = 'reconcile/paused';
const paused = (f) => Object.assign(f.resource.spec, { paused: true });

export default [
  fires(CODE, 'spec.paused, on a resource that is not ready', both(paused, says('Ready', 'False')), {
    severity: 'info',
  }),
  fires(
    CODE,
    'the pause is the only change',
    (f) => {
      paused(f);
      f.resource.metadata.generation = 2;
    },
    { severity: 'info' },
  ),
  fires(CODE, 'later changes wait', both(paused, edited('30m')), {
    severity: 'warning',
    summary: /holds a change back \(generation 4, observed 1\)/,
    fix: /"paused":false/,
  }),
  fires(
    CODE,
    'by an annotation',
    (f) => {
      f.resource.metadata.annotations['widget.example.com/paused'] = 'true';
    },
    { fix: /annotate \S+ widget.example.com\/paused-/ },
  ),
  fires(
    CODE,
    'a change to a child resource waits',
    (f) => {
      paused(f);
      const metadata = {
        ...ownedBy(f.resource),
        generation: 2,
        managedFields: [{ manager: 'kubectl', time: f.ago('30m') }],
      };
      f.add(addKind(f, 'Pool'), 'widgets', 'first-pool', { metadata, status: { observedGeneration: 1 } });
    },
    {
      severity: 'warning',
      object: { kind: 'Widget' },
      causedBy: [],
      summary: /a change to Pool widgets\/first-pool back/,
    },
  ),
  quiet(CODE, 'spec.paused is false', (f) => Object.assign(f.resource.spec, { paused: false })),
  fires(
    'reconcile/paused',
    'a paused resource that another one waits for',
    (f) => {
      f.add('widget.example.com/v1/Widget', 'shop', 'base', {
        spec: { suspend: true },
        status: structuredClone(f.resource.status),
      });
      f.resource.status.conditions = [
        {
          type: 'Ready',
          status: 'False',
          message: 'timeout waiting for: [Widget/shop/base]',
          lastTransitionTime: f.ago('30m'),
        },
      ];
    },
    { severity: 'warning', causedBy: [] },
  ),
];
