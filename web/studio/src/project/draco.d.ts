declare module "draco3d/draco_decoder_nodejs.js" {
  export default function create(options: { wasmBinary: ArrayBuffer }): Promise<object>;
}
