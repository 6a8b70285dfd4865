import { SIGN_IN_CHANNEL } from "../pane/settings/sign-in-channel.ts";

new BroadcastChannel(SIGN_IN_CHANNEL).postMessage(location.search);
