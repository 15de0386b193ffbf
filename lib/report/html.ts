import { escapeMarkup } from '@/lib/text/markup';
import { type Block, type PostmortemOptions, postmortem } from './postmortem';
import type { Report } from './schema';

const STYLE = `
:root { color-scheme: light dark; --rule: color-mix(in srgb, currentColor 20%, transparent); }
body { font: 15px/1.55 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
h3 { margin-bottom: 0.3rem; font-size: 1rem; }
pre { padding: 0.7rem; border: 1px solid var(--rule); border-radius: 6px; white-space: pre-wrap; font-size: 13px; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
td:first-child { white-space: nowrap; }
`;

const element = (tag: string, text: string) => `<${tag}>${escapeMarkup(text)}</${tag}>`;
const row = (tag: string, cells: string[]) => `<tr>${cells.map((cell) => element(tag, cell)).join('')}</tr>`;

function render(block: Block): string {
  switch (block.type) {
    case 'heading':
      return element(`h${block.level}`, block.text);
    case 'paragraph':
      return element('p', block.text);
    case 'list':
      return `<ul>${block.items.map((item) => element('li', item)).join('\n')}</ul>`;
    case 'table':
      return `<table>${[row('th', block.header), ...block.rows.map((cells) => row('td', cells))].join('\n')}</table>`;
    case 'commands':
      return element('pre', block.lines.join('\n'));
  }
}

/** One file that loads nothing and runs nothing. */
export function postmortemHtml(report: Report, options?: PostmortemOptions): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', `opvitals: ${report.cluster.name}`)}
<style>${STYLE}</style>
</head>
<body><main>
${postmortem(report, options).map(render).join('\n')}
</main></body>
</html>
`;
}
