import type { SignalChecks } from '../finding';

export const olm: SignalChecks = { checks: [], baseline: () => ({ status: 'unknown', summary: 'Not checked' }) };
