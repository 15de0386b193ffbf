import { aboutObject, known } from '../cause';

/** Helm, as operators that install charts report it. */
export const helm = [
  known('helm-pending', /another operation \(install\/upgrade\/rollback\) is in progress/),
  known('helm-no-release', /has no deployed releases/),
  aboutObject(
    'helm-not-owned',
    /(?<type>\b[A-Z]\w{1,62}) "(?<name>[^"\s]+)" in namespace "(?<namespace>[^"]*)" exists and cannot be imported into the current release.*/s,
  ),
  known('helm-not-owned', /cannot be imported.*/s),
];
