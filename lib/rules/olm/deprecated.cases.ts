import { fires, quiet } from '@/lib/testing';
import { withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/deprecated',
    'a channel',
    withOlm((_, olm) =>
      olm.subscription.status.conditions.push(olm.condition('ChannelDeprecated', 'Deprecated', 'Use stable-2.')),
    ),
    { severity: 'info' },
  ),
  quiet(
    'olm/deprecated',
    'the condition is False',
    withOlm((_, olm) =>
      olm.subscription.status.conditions.push(olm.condition('Deprecated', 'Deprecated', '', 'False')),
    ),
  ),
];
