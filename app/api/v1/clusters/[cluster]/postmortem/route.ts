import { clusterRoute, download, problem, withReport } from '@/app/api/replies';
import { postmortemHtml } from '@/lib/report/html';
import { postmortemMarkdown } from '@/lib/report/markdown';
import { spanOf } from '@/lib/report/pages/ranges';
import { causeTrees, membersOf } from '@/lib/report/tree';
import { earliest } from '@/lib/text/time';

const FORMATS = new Map([
  ['markdown', { write: postmortemMarkdown, type: 'text/markdown; charset=utf-8', extension: 'md' }],
  ['html', { write: postmortemHtml, type: 'text/html; charset=utf-8', extension: 'html' }],
]);

export const GET = clusterRoute((monitor, query) =>
  withReport(monitor, query, (report) => {
    const format = FORMATS.get(query.get('format') ?? 'markdown');
    if (!format) return problem(400, 'format must be markdown or html.');
    const id = query.get('finding');
    const tree = causeTrees(report.findings).find((each) => membersOf(each).some((finding) => finding.id === id));
    if (id && !tree)
      return problem(404, `There is no finding ${id} at ${report.asOf}. For one that has healed, add ?at=.`);

    // It runs to the present, so that the export of a healed fault says when it ended.
    const dayBefore = spanOf('24h', report.asOf).from;
    const span = { from: earliest([dayBefore, tree?.root.since]) ?? dayBefore, to: monitor.diagnosis.report.asOf };
    const text = format.write(report, { timeline: monitor.timeline(span), rootId: tree?.root.id });
    return download(text, format.type, report, 'postmortem', format.extension);
  }),
);
