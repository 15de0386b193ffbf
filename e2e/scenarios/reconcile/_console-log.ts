import { toIso } from '@/lib/text/time';

/** An error in zap's console format, with the trace that controller-runtime adds. */
export function consoleError(text: string, fields: object): (at: number) => string {
  const pairs = Object.entries(fields).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  return (at) => `${toIso(at)}\tERROR\t${text}\t{${pairs.join(', ')}}
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller).Start.func2.2
\t/go/pkg/mod/sigs.k8s.io/controller-runtime/pkg/internal/controller/controller.go:227`;
}
