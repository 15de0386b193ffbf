const SERIES = ['accent', 'unknown', 'degraded', 'muted', 'healthy', 'ink'];

export const colour = (token: string) => `var(--color-${token})`;

export function seriesColour(index: number): string {
  return colour(SERIES[index % SERIES.length] ?? 'accent');
}

export const AXIS_STYLE = { tick: { fill: colour('muted'), fontSize: 11 }, stroke: colour('rule') };

export const TOOLTIP_STYLE = {
  isAnimationActive: false,
  cursor: { fill: colour('sunken'), stroke: colour('line') },
  contentStyle: { background: colour('surface'), border: `1px solid ${colour('line')}`, borderRadius: 6, fontSize: 12 },
};
