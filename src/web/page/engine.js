// The WebAssembly module, which decides the course of the study.

/**
 * @param {BufferSource} bytes
 * @returns {Promise<Engine>}
 */
export async function loadEngine(bytes) {
  const { instance } = await WebAssembly.instantiate(bytes);
  const { memory, planfit_buffer, planfit_respond } =
    /** @type {{memory: WebAssembly.Memory, planfit_buffer(length: number): number, planfit_respond(): number}} */ (
      instance.exports
    );
  /** @param {number} length */
  const buffer = (length) => {
    // The call may grow the memory, so it comes first.
    const address = planfit_buffer(length);
    return new Uint8Array(memory.buffer, address, length);
  };
  return (request) => {
    const text = new TextEncoder().encode(JSON.stringify(request));
    buffer(text.length).set(text);
    const response = JSON.parse(new TextDecoder().decode(buffer(planfit_respond())));
    if (response.error) throw new Error(response.error);
    return response;
  };
}

export function builtInEngine() {
  const text = atob(ENGINE);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return loadEngine(bytes);
}
