import { fires, quiet } from '@/lib/testing';
import { both, edited } from '@/lib/testing/resources';

const CODE = 'reconcile/behind-generation';
export default [
  fires(CODE, 'an edit of half an hour ago', edited('30m'), { summary: /generation 4, observed 1/ }),
  fires(
    CODE,
    'beneath the crash of its operator',
    both(edited('30m'), (f) => f.crashLoop()),
    { causedBy: ['workload/crash-loop'], fix: /^Fix the cause(?!.*restart)/s },
  ),
  quiet(CODE, 'an edit of a moment ago', edited('10s')),
];
