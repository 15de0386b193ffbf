import { fires, quiet } from '.';

/**
 * Cases from rows of `[error text, code, our reading of it]`, each staged by `stage(fixture, text)`. The reading is
 * matched against the finding's summary, and may not be found in the text itself. Without one, the code stays quiet.
 */
export function texts(stage, rows) {
  return rows.map(([text, code, reading]) => {
    const staged = (fixture) => stage(fixture, text);
    return { ...(reading ? fires(code, text, staged, { summary: reading }) : quiet(code, text, staged)), text };
  });
}
