import { clusterRoute, download, problem, withReport } from '@/app/api/replies';
import { loaders } from '@/lib/monitor/handoff';
import { spanOf } from '@/lib/pages/ranges';
import { postmortemHtml } from '@/lib/report/html';
import { incidentsOf, incidentsWith } from '@/lib/report/incidents';
import { postmortemMarkdown } from '@/lib/report/markdown';
import { isKnownAs } from '@/lib/report/tree';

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
    const past = rootId ? incidentsOf(monitor.timeline(spanOf('30d', now))) : [];
    const [incident] = rootId ? incidentsWith(past, rootId, report.asOf).incidents : [];
    if (rootId && !incident && !report.findings.some((finding) => isKnownAs(finding, rootId)))
      return problem(404, `This instance never saw the finding ${rootId}.`);

    const { from } = incident ? spanOf('1h', incident.firstSeen) : spanOf('24h', report.asOf);
    const span = { from, to: now };
    const { changes } = loaders().changesIn(monitor, span);
    const text = format.write(report, { timeline: monitor.timeline(span), changes, rootId });
    return download(text, format.type, report, 'postmortem', format.extension);
  }),
);
