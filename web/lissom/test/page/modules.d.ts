declare module "*?url" {
  const url: string;
  export default url;
}

declare module "draco3d/draco_decoder_nodejs.js" {
  export default function createDecoder(options: { locateFile: () => string }): Promise<object>;
}
