import { fires, quiet } from '@/lib/testing';
import { exitsWith, LOCK, LOCK_ERROR } from '@/lib/testing/leases';
import { crashesWith, klogError } from '@/lib/testing/pods';
import { texts } from '@/lib/testing/texts';

const lostWith = (lines, exitCode) => (f) => exitsWith(f, lines, { exitCode });

export default [
  fires(
    'lease/lost',
    'a clean exit after a missed renewal',
    lostWith(
      [
        klogError(`${LOCK_ERROR}: context deadline exceeded`),
        'W0101 10:00:01.000000       1 leaderelection.go:75] leader election lost',
      ],
      0,
    ),
    {
      summary: /did not answer in time/,
    },
  ),
  fires(
    'lease/lost',
    'a Java operator',
    lostWith(['2026-01-01 10:00:00 INFO  LeaderElectionManager:113 - Stopped leading for identity: a. Exiting.']),
  ),
  quiet('lease/lost', 'another error ended it', lostWith([klogError('cannot open the store: disk full')]), [
    'workload/restarted',
  ]),
  ...texts(
    (f, text) => crashesWith(klogError(text))(f),
    [
      [`failed to renew lease ${LOCK}: timed out waiting for the condition`, 'lease/lost', /did not answer in time/],
      ...['leader election lost', 'Leader election lost!', 'Stopped leading for identity: a. Exiting.'].map((text) => [
        text,
        'lease/lost',
        /could not renew it in time/,
      ]),
    ],
  ),
];
