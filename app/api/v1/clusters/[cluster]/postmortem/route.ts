import { clusterRoute, download, problem, withReport } from '@/app/api/replies';
import { spanOf } from '@/lib/pages/ranges';
import { postmortemHtml } from '@/lib/report/html';
import { postmortemMarkdown } from '@/lib/report/markdown';
import { toMs } from '@/lib/text/time';

const FORMATS = new Map([
  ['markdown', { write: postmortemMarkdown, type: 'text/markdown; charset=utf-8', extension: 'md' }],
  ['html', { write: postmortemHtml, type: 'text/html; charset=utf-8', extension: 'html' }],
]);

export const GET = clusterRoute((monitor, query) =>
  withReport(monitor, query, (report) => {
    const format = FORMATS.get(query.get('format') ?? 'markdown');
    if (!format) return problem(400, 'format must be markdown or html.');
    const rootId = query.get('finding') ?? undefined;
    // It runs to the present, so that the export of a resolved fault says when it ended.
    const { asOf: now } = monitor.diagnosis.report;
    const episodes = rootId ? monitor.timeline(spanOf('30d', now)).episodes : [];
    const episode = episodes.findLast(({ finding, from }) => finding.id === rootId && toMs(from) <= toMs(report.asOf));
    if (rootId && !episode && !report.findings.some(({ id }) => id === rootId))
      return problem(404, `This instance never saw the finding ${rootId}.`);

    const { from } = episode ? spanOf('1h', episode.from) : spanOf('24h', report.asOf);
    const text = format.write(report, { timeline: monitor.timeline({ from, to: now }), rootId });
    return download(text, format.type, report, 'postmortem', format.extension);
  }),
);
