export const SIGN_IN_CHANNEL = "crossfoot-sign-in";
