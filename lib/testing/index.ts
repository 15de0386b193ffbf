export { Fixture } from './fixture';

/**
 * A case for a `*.cases.ts` file, whose default export is a list of them. `stage` changes a healthy Fixture, and may be
 * async. `expected` is matched against the finding, where a regular expression matches text. `causedBy` names codes, and
 * `fix` is its summary and commands as one text.
 */
export function fires(code, name, stage, expected = {}) {
  return { code, name, stage, expected };
}

/** A near miss: the code must not be reported. `instead` lists every code that is, so that no other fires unnoticed. */
export function quiet(code, name, stage, instead = []) {
  return { code, name, stage, instead };
}
