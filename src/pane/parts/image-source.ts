import type { Image } from "../../model/model.ts";

export const imageSource = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;
