/** Something that every operator needs, and whose packets were lost. A refusal would have come from the server itself. */
export type Silence = 'api-server' | 'dns';

const LOST =
  /i\/o timeout|connect timed out|connection timed out|ConnectTimeout|Client\.Timeout|deadline exceeded|no route to host|TimedOut|operation not permitted/i;
const API_URL =
  /https:\/\/(?:[\d.]+|\[[\da-f:]+\]|kubernetes\.default[\w.]*)(?::\d+)?\/(?:apis?|version|healthz|readyz)\b|port=6?443\).{0,60}url: \/(?:apis?|version)\b|connect to \/[\d.]+:6?443/i;

export function silenceIn(text: string): Silence | undefined {
  // In these, it is the API server whose call was lost.
  if (!LOST.test(text) || /failed calling|conversion webhook|error trying to reach service/.test(text))
    return undefined;
  if (/lookup \S+(?: on \S+:53)?: (?:(?:read|dial|write) udp \S+ )?i\/o timeout/.test(text)) return 'dns';
  return API_URL.test(text) ? 'api-server' : undefined;
}
