import { fires, quiet } from '@/lib/testing';
import { gadget, ofGadget } from '@/lib/testing/olm';

const NO_CHANNEL = ofGadget('no operators found in channel beta of package gadget');

export default [
  fires('olm/channel-not-found', 'a channel that is not there', gadget(NO_CHANNEL, { channel: 'beta' }), {
    summary: /no channel beta/,
  }),
  quiet('olm/channel-not-found', 'the channel has been changed since', gadget(NO_CHANNEL), [
    'olm/resolution-stale',
    'olm/subscription-blocked',
  ]),
];
