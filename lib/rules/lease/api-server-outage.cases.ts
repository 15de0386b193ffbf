import { fires, quiet } from '@/lib/testing';
import { exitsWith, LOCK_ERROR } from '@/lib/testing/leases';
import { klogError } from '@/lib/testing/pods';

/** An operator for each of these times, in minutes ago, that lost its Lease then. */
const lostAt =
  (times, error = 'context deadline exceeded') =>
  (f) => {
    const lines = [klogError(`${LOCK_ERROR}: ${error}`), klogError('leader election lost')];
    for (const [index, minutes] of times.entries())
      exitsWith(f, lines, { minutes, operator: f.operator(['gadget', 'gear', 'bolt'][index]) });
  };

export default [
  fires('lease/api-server-outage', 'three operators within a minute', lostAt([4, 4.5, 5]), {
    object: { namespace: 'default', name: 'kubernetes' },
    severity: 'warning',
    confidence: 'likely',
    causedBy: [],
    headline: /3 controllers lost their Leases within 60s/,
  }),
  fires('lease/lost', 'beneath the outage', lostAt([4, 4.5, 5]), { causedBy: ['lease/api-server-outage'] }),
  fires('lease/api-server-outage', 'half an hour later it is a note', lostAt([30, 30.5, 31]), { severity: 'info' }),
  quiet('lease/api-server-outage', 'two operators', lostAt([4, 4.5]), ['lease/lost']),
  quiet('lease/api-server-outage', 'three operators, ten minutes apart', lostAt([4, 14, 24]), ['lease/lost']),
  quiet(
    'lease/api-server-outage',
    'each for a reason of its own',
    lostAt([4, 4.5, 5], 'client rate limiter Wait returned an error: rate: Wait(n=1) would exceed context deadline'),
    ['lease/lost'],
  ),
];
