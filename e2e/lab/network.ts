import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import type { Api, Manifest } from './api';
import { type Kubelet, NODE } from './kubelet';

/**
 * Stands in for the cluster's network. The API server asks it to CONNECT to the address of a Service, pod or node, and
 * it answers with a server on loopback, a refusal, or silence. Nothing is ever sent to the address itself.
 */
export class Network {
  private readonly server = http.createServer();
  private readonly tunnels = new Set<Duplex>();
  private readonly turns = new Map<string, number>();

  constructor(
    private readonly api: Api,
    private readonly kubelet: Kubelet,
    private readonly kubeletPort: number,
  ) {
    this.server.on('connect', (request, tunnel) => void this.connect(request.url ?? '', tunnel));
  }

  async listen(socketPath: string): Promise<void> {
    await once(this.server.listen(socketPath), 'listening');
  }

  stop(): void {
    this.server.close();
    for (const tunnel of this.tunnels) tunnel.destroy();
  }

  private async connect(address: string, tunnel: Duplex): Promise<void> {
    this.tunnels.add(tunnel);
    tunnel.on('error', () => {}).on('close', () => this.tunnels.delete(tunnel));
    const [ip = '', port] = address.split(':');
    const target = await this.dial(ip, Number(port)).catch(() => undefined);
    if (!target) {
      tunnel.end(`HTTP/1.1 503 dial tcp ${address}: connect: connection refused\r\n\r\n`);
      return;
    }
    tunnel.write('HTTP/1.1 200 OK\r\n\r\n');
    if (target === 'drop') tunnel.resume().on('end', () => tunnel.destroy());
    else {
      tunnel.pipe(target).pipe(tunnel);
      target.on('error', () => {}).on('close', () => tunnel.end(() => tunnel.destroy()));
      tunnel.on('close', () => target.destroy());
    }
  }

  private async dial(ip: string, port: number): Promise<net.Socket | 'drop' | undefined> {
    if (ip === NODE.ip) return net.connect(this.kubeletPort, '127.0.0.1');
    const pod = [...this.kubelet.pods.values()].find((one) => one.ip === ip);
    if (!pod) {
      const endpoint = await this.endpointBehind(ip, port);
      return endpoint && this.dial(endpoint.ip, endpoint.port);
    }
    const diversion = await pod.program?.inbound?.(pod, port);
    if (diversion === 'drop') return diversion;
    return diversion === 'refuse' ? undefined : pod.dial(diversion?.port ?? port);
  }

  /** As kube-proxy does: the ready endpoints of a Service, in turn. */
  private async endpointBehind(ip: string, port: number): Promise<{ ip: string; port: number } | undefined> {
    const [service] = (await this.api.request('GET', `/api/v1/services?fieldSelector=spec.clusterIP=${ip}`)).items;
    const servicePort = service?.spec.ports.find((one: Manifest) => one.port === port);
    if (!servicePort) return undefined;
    const slices = await this.api.list('discovery.k8s.io/v1/EndpointSlice', service.metadata.namespace);
    const endpoints = slices
      .filter(({ metadata }) => metadata.labels['kubernetes.io/service-name'] === service.metadata.name)
      .flatMap(({ ports, endpoints }) => {
        const target = ports?.find(({ name }: Manifest) => name === (servicePort.name ?? ''));
        const ready = (target && endpoints?.filter(({ conditions }: Manifest) => conditions.ready)) || [];
        return ready.map(({ addresses }: Manifest) => ({ ip: addresses[0], port: target.port }));
      });
    const turn = this.turns.get(ip) ?? 0;
    this.turns.set(ip, turn + 1);
    return endpoints[turn % endpoints.length];
  }
}
